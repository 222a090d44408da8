#pragma once

#include <filesystem>

#include <optional>
#include <string>

#include "codec/av.h"
#include "codec/input/clock_bridge.h"
#include "codec/input/error_log.h"

namespace fovea {

/// Reads the packets of one file, or of standard input for "-". It opens nothing else, whatever
/// the file refers to. Timestamps run on across the jumps that broadcast streams may have.
class Demuxer {
 public:
  /// How far the file is read to find its streams. After kWhole, no packet is left to read.
  enum class Probe { kStart, kWhole };

  /// Throws unless the file holds video. With `salvage`, damage is passed over and not an error.
  explicit Demuxer(std::filesystem::path path, bool salvage = false, Probe probe = Probe::kStart);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] AVFormatContext& format() const { return *format_; }
  [[nodiscard]] AVStream& video() const { return *video_; }

  /// A stream that may begin anywhere, even in the middle of a group of pictures.
  [[nodiscard]] bool is_broadcast() const;

  /// Null at the end.
  PacketPtr read();

  /// Moves to a key frame at or before `timestamp`, which is in the video's time base.
  void seek(std::int64_t timestamp);

  /// Throws, unless salvaging.
  void report_damage(const std::string& cause);
  [[nodiscard]] bool passed_over_damage() const { return damaged_; }
  [[nodiscard]] bool bridged_a_jump() const { return clock_.has_bridged(); }

 private:
  void open(Probe probe);
  void check_index();
  void check_end();

  std::filesystem::path path_;
  bool salvage_;
  bool damaged_ = false;
  IoPtr io_;
  std::unique_ptr<AVFormatContext, AvFree<avformat_close_input>> format_;
  std::optional<ErrorLog> errors_;
  AVStream* video_ = nullptr;
  ClockBridge clock_;
  std::int64_t video_end_ = 0;       // In the video's time base.
  std::int64_t video_end_byte_ = 0;  // In the file.
  double end_seconds_ = 0;           // Of any stream.
};

}  // namespace fovea
