#include "codec/hevc/hevc_encoder.h"

#include <algorithm>
#include <array>
#include <utility>

#include "codec/hevc/nal.h"
#include "codec/settings_meaning.h"
#include "fovea/shared/fail.h"

namespace fovea {
namespace {

/// Under CRF x265 codes its first frame about one QP coarser than its later key frames, and all
/// that is predicted from it shows that. A run that continues a video makes up for it.
constexpr float kContinuingOffset = -1;

int blocks_over(int pixels, int block) {
  return (pixels + block - 1) / block;
}

std::string_view unit_bytes(const x265_nal& unit) {
  return {reinterpret_cast<const char*>(unit.payload), unit.sizeBytes};
}

}  // namespace

HevcEncoder::HevcEncoder(const VideoTrack& track, const EncodeSettings& settings,
                         const EncoderPass& pass, VideoSink& sink)
    : parameters_(track, settings, pass),
      encoder_(parameters_.api().encoder_open(parameters_.get()), parameters_.api().encoder_close),
      sink_(sink),
      foveated_(is_foveated(settings)),
      dolby_vision_(track.dolby_vision),
      first_offset_(pass.mid_video && pass.bitrate == 0 && !rehearses() ? kContinuingOffset : 0) {
  if (!encoder_) fail<EncoderRefusal>("x265 refuses these settings for this video");
  x265_param in_force;
  parameters_.api().param_default(&in_force);
  parameters_.api().encoder_parameters(encoder_.get(), &in_force);
  if (foveated_ && in_force.rc.aqMode == X265_AQ_NONE) {
    fail<UsageError>(
        "x265 ignores foveation under these settings; change them, or add --strength 0");
  }

  // x265 lays its grid over the picture after padding it to whole coding units. At qg-size 8 it
  // also reads four values for each block of 16, which may be more than that grid has.
  const int block = in_force.rc.qgSize == 8 ? 8 : 16;
  grid_ = {{track.look->width, track.look->height},
           block,
           {blocks_over(in_force.sourceWidth, block), blocks_over(in_force.sourceHeight, block)}};
  offsets_.resize((grid_.blocks + cv::Size(1, 1)).area());
  if (in_force.rc.cuTree != 0) {
    cutree_bytes_ = sizeof(std::uint16_t) * (block == 8 ? 4 : 1) *
                    blocks_over(in_force.sourceWidth, 16) * blocks_over(in_force.sourceHeight, 16);
  }

  x265_nal* units = nullptr;
  std::uint32_t count = 0;
  if (parameters_.api().encoder_headers(encoder_.get(), &units, &count) < 0) {
    fail("x265 cannot write the stream's headers");
  }
  StreamHeaders headers{.reorder_delay = std::min(in_force.bframes, 1 + in_force.bBPyramid)};
  for (const x265_nal& unit : std::span(units, count)) headers.bytes += unit_bytes(unit);
  sink_.start(headers);
}

void HevcEncoder::rehearse(const Frame& frame, const QpOffsets& offsets) {
  ++frames_rehearsed_;
  encode(frame, offsets);
}

void HevcEncoder::encode(const Frame& frame, const QpOffsets& offsets) {
  x265_picture picture;
  parameters_.api().picture_init(parameters_.get(), &picture);
  for (int i = 0; i < frame.plane_count(); ++i) {
    picture.planes[i] = frame.av->data[i];
    picture.stride[i] = frame.av->linesize[i];
  }
  picture.bitDepth = frame.bit_depth();
  picture.pts = frames_in_;
  if (frames_rehearsed_ > 0 && frames_in_ == frames_rehearsed_) picture.sliceType = X265_TYPE_IDR;
  if (foveated_) {  // x265 crashes unless all frames carry offsets or none does.
    QpOffsets laid_out(grid_.blocks.height, grid_.blocks.width, offsets_.data());
    CV_Assert(offsets.empty() || offsets.size() == grid_.blocks);
    laid_out = 0;
    if (!offsets.empty()) offsets.copyTo(laid_out);
    laid_out += std::exchange(first_offset_, 0);
    picture.quantOffsets = offsets_.data();
  }
  in_flight_[frames_in_++] = {frame.av->pts, frame.ticks, caption_sei(*frame.av),
                              dolby_vision_ ? dolby_vision_unit(*frame.av) : ""};
  step(&picture);
}

void HevcEncoder::finish() {
  while (!in_flight_.empty()) {
    if (!step(nullptr)) fail("x265 lost {} frames", in_flight_.size());
  }
}

bool HevcEncoder::step(x265_picture* input) {
  std::array<x265_picture, 2> layers{};  // From 4.0 on, x265 has room for an alpha layer.
  const x265_picture& output = layers[0];
#if X265_BUILD >= 210 && X265_BUILD < 213
  std::array<x265_picture*, 2> outputs{&layers[0], &layers[1]};
#else
  auto& outputs = layers;
#endif
  x265_nal* units = nullptr;
  std::uint32_t count = 0;
  const int made =
      parameters_.api().encoder_encode(encoder_.get(), &units, &count, input, outputs.data());
  if (made < 0) fail("x265 failed to encode a frame");
  if (made == 0) return false;

  InFlight source = std::move(in_flight_.at(output.pts));
  in_flight_.erase(output.pts);
  latest_out_ = std::max(latest_out_, output.pts);
  CodedFrame coded{
      .pts = source.pts, .ticks = source.ticks, .closes = frames_out_++ == latest_out_};
  if (output.pts < frames_rehearsed_) return true;
  if (hook_) hook_(output);
  for (const x265_nal& unit : std::span(units, count)) {
    if (unit.type < NAL_UNIT_VPS) {
      coded.key = unit.type >= NAL_UNIT_CODED_SLICE_BLA_W_LP;
      coded.bytes += std::exchange(source.before_slices, {});
    }
    coded.bytes += unit_bytes(unit);
  }
  coded.bytes += source.after_slices;
  sink_.write(coded);
  return true;
}

}  // namespace fovea
