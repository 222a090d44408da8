#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "codec/av.h"

namespace fovea {

/// A container being written. Add streams to `context()`, then `start`, `write` and `finish`.
class OutputFormat {
 public:
  /// `muxer` is FFmpeg's name for it. Errors speak of `shown_as`.
  OutputFormat(const char* muxer, const std::filesystem::path& path,
               const std::filesystem::path& shown_as);

  [[nodiscard]] AVFormatContext& context() const { return *context_; }
  AVStream& add_stream();

  void start(const std::map<std::string, std::string>& options = {});
  /// The packet's times are in `time_base`.
  void write(PacketPtr packet, const AVStream& stream, AVRational time_base);
  void finish();
  /// The size of the finished output.
  [[nodiscard]] std::int64_t bytes() const { return bytes_; }

 private:
  struct FreeContext {
    void operator()(AVFormatContext* context) const { avformat_free_context(context); }
  };

  std::string failure_;
  std::int64_t bytes_ = 0;
  IoPtr io_;
  std::unique_ptr<AVFormatContext, FreeContext> context_;
};

/// Sends a frame, or null for the end, and returns the packets that are then ready.
std::vector<PacketPtr> encode_frame(AVCodecContext& encoder, const AVFrame* frame);

CodecPtr make_encoder(const char* name);

}  // namespace fovea
