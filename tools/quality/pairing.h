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
  VideoPair(std::filesystem::path source, std::filesystem::path coded, int threads);

  [[nodiscard]] const VideoFormat& format() const { return source_->format(); }
  [[nodiscard]] std::int64_t coded_bytes() const { return coded_bytes_; }

  /// Visits every source frame in order. Throws if the two do not hold the same pictures.
  void play(const Visitor& visit);

  /// After `play`: in seconds, which may differ from the source's.
  [[nodiscard]] double coded_duration() const { return coded_duration_; }
  /// After `play`: what had to be done to pair them, a line each.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  void rewind();
  /// How unlike the pictures are if paired that way; infinite if they cannot be.
  double rehearse(bool by_time);
  void play_in_order(const Visitor& visit);
  void play_by_time(const Visitor& visit);
  [[noreturn]] void refuse(const std::string& cause) const;

  std::filesystem::path source_path_;
  std::filesystem::path coded_path_;
  ReaderOptions source_options_;
  std::optional<VideoReader> source_;
  std::optional<VideoReader> coded_;
  std::int64_t coded_bytes_ = 0;
  double coded_duration_ = 0;
  bool by_time_ = false;
  bool retimed_ = false;
  std::vector<std::string> notes_;
};

}  // namespace fovea
