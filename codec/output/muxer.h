#pragma once

#include <functional>
#include <map>
#include <queue>
#include <set>

#include "codec/hevc/hevc_encoder.h"
#include "codec/output/container.h"
#include "codec/output/converter.h"
#include "codec/output/output_format.h"

namespace fovea {

struct MuxTarget {
  Container container;
  std::filesystem::path path;  ///< "-" is standard output.
  std::filesystem::path shown_as;
  std::string label;  ///< Text for the stream's headers, which says what it was made from.
};

/// Writes the new video together with all else that the input holds.
class Muxer : public VideoSink {
 public:
  /// It keeps no reference to `contents`, whose streams and metadata it copies.
  Muxer(const Contents& contents, const VideoTrack& track, const MuxTarget& target);

  void start(const StreamHeaders& headers) override;
  void write(const CodedFrame& frame) override;
  /// Takes a packet of any other stream, after `start`, at about its time among the frames.
  void write_other(PacketPtr packet);
  void finish();

  /// Whether any other stream's packets are wanted.
  [[nodiscard]] bool has_other_streams() const { return !routes_.empty(); }
  [[nodiscard]] std::int64_t frames() const { return frames_; }
  [[nodiscard]] std::int64_t video_bytes() const { return video_bytes_; }
  [[nodiscard]] double video_seconds() const { return ticks_ * av_q2d(time_base_); }
  [[nodiscard]] std::int64_t bytes() const { return output_.bytes(); }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

 private:
  struct Route {
    AVStream* stream;
    std::unique_ptr<Converter> converter;
    std::int64_t last_dts = AV_NOPTS_VALUE;  // These two are in the output stream's time base.
    std::int64_t next_dts = 0;
    std::optional<int> sound_setup;
  };

  void add_other_stream(const AVStream& from, const Contents& contents);
  void send(Route& route, PacketPtr packet, AVRational time_base);
  std::int64_t decoding_time(const CodedFrame& frame);

  MuxTarget target_;
  OutputFormat output_;
  AVRational time_base_;
  std::int64_t shift_;  // Microseconds by which everything is moved earlier.
  int source_streams_;
  AVStream* video_ = nullptr;
  std::map<int, Route> routes_;  // By the source's stream number.
  std::set<int> late_streams_;
  std::map<std::string, std::string> options_;
  std::vector<std::string> notes_;

  StreamHeaders headers_;
  bool headers_due_ = false;  // The container does not hold them, so key frames must.
  std::priority_queue<std::int64_t, std::vector<std::int64_t>, std::greater<>> unused_times_;
  std::int64_t frames_ = 0;
  std::int64_t ticks_ = 0;
  std::int64_t video_bytes_ = 0;
};

}  // namespace fovea
