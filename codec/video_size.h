#pragma once

#include <cstdint>
#include <filesystem>

namespace fovea {

struct VideoSize {
  std::int64_t packets = 0;
  std::int64_t bytes = 0;
  /// The frames' mean time, as a share of the way from the first to the last: a half at a constant
  /// rate, and a fingerprint of a variable one.
  double mean_place = 0.5;
};

/// Of a file's main video, without the container and the other streams. Nothing is decoded,
/// and of Y4M, which is large and uniform, little is read.
VideoSize video_size(const std::filesystem::path& path);

/// The size of a file's HEVC video as an Annex B stream without SEI messages. x265 writes 2 kB of
/// its settings into one, which would skew the rate of a short clip.
std::int64_t hevc_bytes_without_sei(const std::filesystem::path& path);

}  // namespace fovea
