#include "codec/excerpt.h"

#include <utility>

#include "codec/video_writer.h"
#include "fovea/shared/fail.h"

namespace fovea {
namespace {

WriterSettings excerpt_format(const VideoReader& reader, const ExcerptPlan& plan) {
  // Y4M costs nothing to decode, but cannot say that its pictures are HDR.
  const AVColorTransferCharacteristic transfer = reader.first_frame().color_trc;
  const bool hdr = transfer == AVCOL_TRC_SMPTE2084 || transfer == AVCOL_TRC_ARIB_STD_B67;
  const AVRational rate = av_div_q(reader.frame_rate(), {plan.step, 1});
  return {.muxer = hdr ? "matroska" : "yuv4mpegpipe",
          .encoder = hdr ? "ffv1" : "wrapped_avframe",
          .filters = plan.size.empty()
                         ? "crop=trunc(iw/2)*2:trunc(ih/2)*2:0:0"
                         : fmt::format("scale={}:{}:flags=lanczos,setsar=1,format=yuv420p",
                                       plan.size.width, plan.size.height),
          .time_base = av_inv_q(rate),
          .frame_rate = rate};
}

}  // namespace

void write_excerpt(VideoReader& reader, const ExcerptPlan& plan,
                   const std::filesystem::path& target,
                   const std::function<void(const FrameTime&)>& on_frame) {
  PendingFile file(target, /*overwrite=*/true);
  VideoWriter writer(file, excerpt_format(reader, plan));
  std::int64_t written = 0;
  for (const double start : plan.starts) {
    reader.skip_to(start, plan.may_jump);
    for (std::int64_t kept = 0; plan.frames == 0 || kept < plan.frames; ++kept) {
      std::optional<Frame> frame = reader.next();
      bool whole_group = frame.has_value();
      for (int i = 1; i < plan.step && whole_group; ++i) whole_group = reader.next().has_value();
      if (!whole_group) break;
      on_frame(*frame);
      frame->av->pts = written++;
      writer.write(std::move(frame->av));
    }
  }
  writer.finish();
  file.commit();
}

}  // namespace fovea
