#pragma once

#include <cstdint>
#include <filesystem>

namespace fovea {

struct VideoSize {
  std::int64_t packets = 0;
  std::int64_t bytes = 0;
};

/// Of a file's main video, without the container and the other streams. Nothing is decoded.
VideoSize video_size(const std::filesystem::path& path);

/// Its number of frames, likewise. A stated number may be only an estimate.
std::int64_t count_video_frames(const std::filesystem::path& path);

/// The size of a file's HEVC video as an Annex B stream without SEI messages. x265 writes 2 kB of
/// its settings into one, which would skew the rate of a short clip.
std::int64_t hevc_bytes_without_sei(const std::filesystem::path& path);

}  // namespace fovea
