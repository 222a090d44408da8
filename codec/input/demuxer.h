#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "codec/av.h"
#include "codec/input/error_log.h"

namespace fovea {

/// Reads the packets of one file, or of standard input for "-". It opens nothing else, whatever
/// the file refers to. Timestamps run on across the jumps that broadcast streams may have.
class Demuxer {
 public:
  /// Throws unless the file holds video. With `salvage`, damage is passed over and not an error.
  explicit Demuxer(std::filesystem::path path, bool salvage = false);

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

 private:
  struct Clock {  // In microseconds.
    std::int64_t offset = 0;
    std::int64_t last = AV_NOPTS_VALUE;
    int suspect_packets = 0;  // A gap in time before any of these means that data was lost.
  };

  void open();
  void check_index();
  void check_end();
  void bridge_jump(AVPacket& packet);

  std::filesystem::path path_;
  bool salvage_;
  bool damaged_ = false;
  IoPtr io_;
  std::unique_ptr<AVFormatContext, AvFree<avformat_close_input>> format_;
  std::optional<ErrorLog> errors_;
  AVStream* video_ = nullptr;
  std::map<int, Clock> clocks_;
  std::int64_t newest_offset_ = 0;
  std::int64_t video_end_ = 0;       // In the video's time base.
  std::int64_t video_end_byte_ = 0;  // In the file.
  double end_seconds_ = 0;           // Of any stream.
};

}  // namespace fovea
