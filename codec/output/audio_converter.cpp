#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <utility>

#include "codec/filter_graph.h"
#include "codec/input/decoder.h"
#include "codec/output/converter.h"
#include "codec/output/output_format.h"
#include "fovea/shared/fail.h"

namespace fovea {
namespace {

constexpr int kAacBitsPerChannel = 96'000;
constexpr std::array kAacRates = {8000,  11025, 12000, 16000, 22050, 24000,
                                  32000, 44100, 48000, 88200, 96000};

AVSampleFormat sample_format_for(AVCodecID encoder, AVSampleFormat source) {
  if (encoder == AV_CODEC_ID_AAC) return AV_SAMPLE_FMT_FLTP;
  const AVSampleFormat packed =
      av_get_bytes_per_sample(source) > 2 ? AV_SAMPLE_FMT_S32 : AV_SAMPLE_FMT_S16;
  return encoder == AV_CODEC_ID_ALAC ? av_get_planar_sample_fmt(packed) : packed;
}

/// No channel is mixed away, or moved to another speaker.
void choose_layout(AVCodecContext& encoder, const AVChannelLayout& source) {
  const int channels = source.nb_channels;
  if (channels < 1 || channels > 8) {
    fail("sound with {} channels cannot be converted; write .mkv or .mov", channels);
  }
  if (encoder.codec_id == AV_CODEC_ID_ALAC) {
    av_channel_layout_from_mask(&encoder.ch_layout, alac_layout_for(source));
  } else if (source.order == AV_CHANNEL_ORDER_NATIVE) {
    av_channel_layout_copy(&encoder.ch_layout, &source);
  } else {
    av_channel_layout_default(&encoder.ch_layout, channels);
  }
}

class AudioConverter : public Converter {
 public:
  AudioConverter(const AVStream& stream, const char* encoder)
      : decoder_(open_decoder(stream)),
        encoder_(make_encoder(encoder)),
        time_base_(stream.time_base) {
    choose_layout(*encoder_, stream.codecpar->ch_layout);
    encoder_->sample_fmt = sample_format_for(encoder_->codec_id, decoder_->sample_fmt);
    encoder_->sample_rate = decoder_->sample_rate;
    if (encoder_->codec_id == AV_CODEC_ID_AAC) {
      const auto* rate = std::ranges::lower_bound(kAacRates, decoder_->sample_rate);
      encoder_->sample_rate = rate != kAacRates.end() ? *rate : kAacRates.back();
      encoder_->bit_rate = kAacBitsPerChannel * encoder_->ch_layout.nb_channels;
    }
    encoder_->time_base = {1, encoder_->sample_rate};
    encoder_->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    check(avcodec_open2(encoder_.get(), nullptr, nullptr),
          fmt::format("cannot encode {}", encoder));
  }

  [[nodiscard]] const AVCodecContext& encoder() const override { return *encoder_; }

  std::vector<PacketPtr> convert(const AVPacket* packet) override {
    check(avcodec_send_packet(decoder_.get(), packet), "the sound is damaged");
    for (FramePtr frame = make_frame(); avcodec_receive_frame(decoder_.get(), frame.get()) == 0;
         frame = make_frame()) {
      resample(std::move(frame));
    }
    if (packet == nullptr) {
      close_graph();
      encode(nullptr);
    }
    return std::exchange(ready_, {});
  }

 private:
  void resample(FramePtr frame) {
    // The same channels under the encoder's names, so that none is mixed into another.
    if (frame->ch_layout.nb_channels == encoder_->ch_layout.nb_channels) {
      relabel_channels(*frame, encoder_->ch_layout);
    }
    if (frame->best_effort_timestamp != AV_NOPTS_VALUE) {
      frame->pts = av_rescale_q(frame->best_effort_timestamp, time_base_, encoder_->time_base);
    }
    if (graph_ && !graph_->takes(*frame)) close_graph();
    if (!graph_) {
      // async fills gaps with silence, which keeps the sound in time.
      graph_.emplace(
          *frame, encoder_->time_base,
          fmt::format("aresample={}:async=1,aformat=sample_fmts={}:channel_layouts={:#x},"
                      "asetnsamples={}:pad={}",
                      encoder_->sample_rate, av_get_sample_fmt_name(encoder_->sample_fmt),
                      encoder_->ch_layout.u.mask, encoder_->frame_size,
                      int{encoder_->codec_id == AV_CODEC_ID_AAC}));
    }
    graph_->push(std::move(frame));
    drain();
  }

  void close_graph() {
    if (!graph_) return;
    graph_->push(nullptr);
    drain();
    graph_.reset();
  }

  void drain() {
    while (const FramePtr frame = graph_->pull()) encode(frame.get());
  }

  void encode(const AVFrame* frame) {
    for (PacketPtr& packet : encode_frame(*encoder_, frame)) ready_.push_back(std::move(packet));
  }

  CodecPtr decoder_;
  CodecPtr encoder_;
  AVRational time_base_;
  std::optional<FilterGraph> graph_;
  std::vector<PacketPtr> ready_;
};

}  // namespace

std::uint64_t alac_layout_for(const AVChannelLayout& source) {
  static constexpr std::uint64_t kAlacLayouts[] = {
      AV_CH_LAYOUT_MONO,         AV_CH_LAYOUT_STEREO,           AV_CH_LAYOUT_SURROUND,
      AV_CH_LAYOUT_4POINT0,      AV_CH_LAYOUT_5POINT0_BACK,     AV_CH_LAYOUT_5POINT1_BACK,
      AV_CH_LAYOUT_6POINT1_BACK, AV_CH_LAYOUT_7POINT1_WIDE_BACK};
  constexpr std::uint64_t kSides = AV_CH_SIDE_LEFT | AV_CH_SIDE_RIGHT;
  constexpr std::uint64_t kBacks = AV_CH_BACK_LEFT | AV_CH_BACK_RIGHT;
  std::uint64_t speakers = source.order == AV_CHANNEL_ORDER_NATIVE ? source.u.mask : 0;
  // A single pair of surround speakers goes by either name.
  if ((speakers & (kSides | kBacks)) == kSides) speakers ^= kSides | kBacks;
  for (const std::uint64_t layout : kAlacLayouts) {
    if ((speakers & ~layout) == 0 && std::popcount(layout) >= source.nb_channels) return layout;
  }
  return 0;
}

std::unique_ptr<Converter> make_audio_converter(const AVStream& stream, const char* encoder) {
  return std::make_unique<AudioConverter>(stream, encoder);
}

}  // namespace fovea
