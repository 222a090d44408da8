#include <algorithm>

#include "codec/input/decoder.h"
#include "codec/output/converter.h"
#include "codec/output/output_format.h"
#include "fovea/shared/fail.h"

namespace fovea {
namespace {

constexpr std::size_t kLargestSubtitleBytes = 1 << 20;
constexpr std::uint32_t kLastSubtitleMs = 5000;  // For one that nothing ever ends.
constexpr AVRational kMilliseconds{1, 1000};

struct FreeSubtitle {
  void operator()(AVSubtitle* subtitle) const {
    avsubtitle_free(subtitle);
    delete subtitle;
  }
};
using SubtitlePtr = std::unique_ptr<AVSubtitle, FreeSubtitle>;

/// Each subtitle is held until the next comes, since picture subtitles end only then.
class SubtitleConverter : public Converter {
 public:
  SubtitleConverter(const AVStream& stream, const char* encoder, const AVCodecParameters& picture)
      : decoder_(open_decoder(stream)), encoder_(make_encoder(encoder)) {
    encoder_->time_base = kMilliseconds;
    encoder_->width = decoder_->width > 0 ? decoder_->width : picture.width;
    encoder_->height = decoder_->height > 0 ? decoder_->height : picture.height;
    if (const int size = decoder_->subtitle_header_size; size > 0) {
      encoder_->subtitle_header = static_cast<std::uint8_t*>(allocated(av_mallocz(size + 1)));
      std::copy_n(decoder_->subtitle_header, size, encoder_->subtitle_header);
      encoder_->subtitle_header_size = size;
    }
    check(avcodec_open2(encoder_.get(), nullptr, nullptr),
          fmt::format("cannot encode {}", encoder));
  }

  [[nodiscard]] const AVCodecContext& encoder() const override { return *encoder_; }

  std::vector<PacketPtr> convert(const AVPacket* packet) override {
    SubtitlePtr next;
    if (packet != nullptr) {
      next.reset(new AVSubtitle{});
      int decoded = 0;
      check(avcodec_decode_subtitle2(decoder_.get(), next.get(), &decoded,
                                     const_cast<AVPacket*>(packet)),
            "the subtitles cannot be converted; write .mkv, which holds them as they are");
      if (decoded == 0 || next->pts == AV_NOPTS_VALUE) return {};
      next->pts = av_rescale_q(next->pts, kMicroseconds, kMilliseconds) + next->start_display_time;
      next->end_display_time -= std::min(next->start_display_time, next->end_display_time);
      next->start_display_time = 0;
    }
    std::vector<PacketPtr> packets;
    if (held_ && held_->num_rects > 0) packets.push_back(encode(*held_, next.get()));
    held_ = std::move(next);
    return packets;
  }

 private:
  PacketPtr encode(AVSubtitle& subtitle, const AVSubtitle* next) {
    const bool open_ended = subtitle.end_display_time == 0 || subtitle.end_display_time > INT32_MAX;
    if (next != nullptr && (open_ended || subtitle.format == 0)) {
      const auto until_next =
          static_cast<std::uint32_t>(std::max<std::int64_t>(next->pts - subtitle.pts, 1));
      subtitle.end_display_time =
          open_ended ? until_next : std::min(subtitle.end_display_time, until_next);
    } else if (open_ended) {
      subtitle.end_display_time = kLastSubtitleMs;
    }
    const int size = check(avcodec_encode_subtitle(encoder_.get(), buffer_.data(),
                                                   static_cast<int>(buffer_.size()), &subtitle),
                           "the subtitles cannot be converted");
    PacketPtr packet = make_packet(
        {reinterpret_cast<const char*>(buffer_.data()), static_cast<std::size_t>(size)});
    packet->pts = packet->dts = subtitle.pts;
    packet->duration = subtitle.end_display_time;
    packet->flags = AV_PKT_FLAG_KEY;
    return packet;
  }

  CodecPtr decoder_;
  CodecPtr encoder_;
  SubtitlePtr held_;  // Its pts is in milliseconds.
  std::vector<std::uint8_t> buffer_ = std::vector<std::uint8_t>(kLargestSubtitleBytes);
};

}  // namespace

std::unique_ptr<Converter> make_subtitle_converter(const AVStream& stream, const char* encoder,
                                                   const AVCodecParameters& picture) {
  return std::make_unique<SubtitleConverter>(stream, encoder, picture);
}

}  // namespace fovea
