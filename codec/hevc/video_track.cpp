#include "codec/hevc/video_track.h"

#include <algorithm>

#include "fovea/shared/fail.h"

extern "C" {
#include <libavutil/dovi_meta.h>
}

namespace fovea {
namespace {

/// Containers may hold mastering data that the frames lack.
void adopt_side_data(AVFrame& look, AVFrameSideDataType type, std::span<const std::uint8_t> bytes) {
  if (bytes.empty() || av_frame_get_side_data(&look, type) != nullptr) return;
  std::ranges::copy(bytes, allocated(av_frame_new_side_data(&look, type, bytes.size()))->data);
}

void judge_dolby_vision(VideoTrack& track, const Demuxer& demuxer) {
  const auto bytes = side_data(demuxer.video(), AV_PKT_DATA_DOVI_CONF);
  const AVFrame& look = *track.look;
  const bool in_frames = av_frame_get_side_data(&look, AV_FRAME_DATA_DOVI_RPU_BUFFER) != nullptr;
  if (bytes.empty() && !in_frames) return;
  const auto* record = reinterpret_cast<const AVDOVIDecoderConfigurationRecord*>(bytes.data());
  // Compatibility 0 is a base picture in Dolby's own colour space, which has no colour tags.
  if (bytes.empty() ? look.color_trc == AVCOL_TRC_UNSPECIFIED
                    : record->dv_bl_signal_compatibility_id == 0) {
    fail("{} is Dolby Vision profile 5, whose colours are wrong without Dolby's own decoder",
         demuxer.path().string());
  }
  track.dolby_vision =
      in_frames && !bytes.empty() && record->dv_profile == 8 && look.format == AV_PIX_FMT_YUV420P10;
  if (!track.dolby_vision) {
    track.notes.emplace_back("Dolby Vision was dropped; the base picture was kept");
  }
}

}  // namespace

VideoTrack describe_track(VideoReader& reader) {
  const AVFrame& first = reader.first_frame();
  VideoTrack track{copy_properties(first), reader.time_base(), reader.frame_rate(), first.pts};
  AVFrame& look = *track.look;
  const AVPixFmtDescriptor& layout = pixel_layout(look.format);
  look.width = FFALIGN(first.width, 1 << layout.log2_chroma_w);
  look.height = FFALIGN(first.height, 1 << layout.log2_chroma_h);
  if (look.width != first.width || look.height != first.height) {
    track.notes.push_back(fmt::format("{}x{} was padded to {}x{}: HEVC needs even sizes",
                                      first.width, first.height, look.width, look.height));
  }
  const AVStream& stream = reader.demuxer().video();
  adopt_side_data(look, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA,
                  side_data(stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA));
  adopt_side_data(look, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL,
                  side_data(stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL));
  judge_dolby_vision(track, reader.demuxer());
  if (av_frame_get_side_data(&look, AV_FRAME_DATA_DYNAMIC_HDR_PLUS) != nullptr) {
    track.notes.emplace_back("HDR10+ metadata was dropped; the HDR10 picture was kept");
  }
  return track;
}

void pad_to_track(Frame& frame, const VideoTrack& track) {
  const AVFrame& look = *track.look;
  if (frame.av->width == look.width && frame.av->height == look.height) return;
  Frame padded;
  padded.av = make_frame(look.width, look.height, look.format);
  check(av_frame_copy_props(padded.av.get(), frame.av.get()), "cannot copy a frame");
  for (int i = 0; i < frame.plane_count(); ++i) {
    const cv::Mat from = frame.plane(i);
    cv::Mat to = padded.plane(i);
    cv::copyMakeBorder(from, to, 0, to.rows - from.rows, 0, to.cols - from.cols,
                       cv::BORDER_REPLICATE);
  }
  frame.av = std::move(padded.av);
}

}  // namespace fovea
