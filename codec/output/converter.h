#pragma once

#include <memory>
#include <vector>

#include "codec/av.h"

namespace fovea {

/// Codes a stream anew, for a container that cannot hold it as it is.
class Converter {
 public:
  virtual ~Converter() = default;

  /// Open, so that it describes the new stream. Its time base is that of the new packets.
  [[nodiscard]] virtual const AVCodecContext& encoder() const = 0;

  /// Null marks the end.
  virtual std::vector<PacketPtr> convert(const AVPacket* packet) = 0;
};

/// The smallest of ALAC's layouts that has a place for each of these speakers, or 0.
std::uint64_t alac_layout_for(const AVChannelLayout& source);

std::unique_ptr<Converter> make_audio_converter(const AVStream& stream, const char* encoder);

/// `picture` is the video's size, for subtitles that do not state theirs.
std::unique_ptr<Converter> make_subtitle_converter(const AVStream& stream, const char* encoder,
                                                   const AVCodecParameters& picture);

}  // namespace fovea
