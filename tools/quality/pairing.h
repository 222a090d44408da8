#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "codec/video_reader.h"

namespace fovea {

/// Throws UsageError for a pipe, since measuring reads a video more than once.
void require_rereadable(const std::filesystem::path& video);

/// A video and an encode of it, from any encoder, read side by side.
class VideoPair {
 public:
  /// `coded` is null for a source frame that the encoder dropped.
  using Visitor = std::function<void(const Frame& source, const Frame* coded)>;

  /// Throws if the pictures differ in size.
  VideoPair(const std::filesystem::path& source, const std::filesystem::path& coded, int threads);

  [[nodiscard]] const VideoFormat& format() const { return source_->format(); }
  [[nodiscard]] std::int64_t coded_bytes() const { return coded_bytes_; }

  /// Visits every source frame in order. Throws if the two do not hold the same pictures.
  void play(const Visitor& visit);

  /// After `play`: what had to be done to pair them, a line each.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  void play_in_order(const Visitor& visit);
  void play_by_time(const Visitor& visit);
  [[noreturn]] void refuse(const std::string& cause) const;

  std::string names_;
  std::optional<VideoReader> source_;
  VideoReader coded_;
  std::int64_t coded_bytes_ = 0;
  bool same_count_ = true;
  std::vector<std::string> notes_;
};

/// One plane of each frame in a common form: the area that both have, in the deeper bit depth and
/// the coded frame's range.
struct PlanePair {
  PlanePair(const Frame& source_frame, const Frame& coded_frame, int plane);

  cv::Mat source;
  cv::Mat coded;
  int depth;
};

/// Whether both frames have chroma, sampled alike.
bool have_like_chroma(const Frame& source, const Frame& coded);

}  // namespace fovea
