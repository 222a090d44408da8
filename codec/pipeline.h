#pragma once

#include <functional>
#include <limits>

#include "codec/hevc/hevc_encoder.h"
#include "codec/video_reader.h"

namespace fovea {

/// The frames whose time, in seconds since the first frame, is from `start` to before `end`.
struct TimeSpan {
  double start = 0;
  double end = std::numeric_limits<double>::infinity();
};

/// Decodes, predicts and encodes a span of a video, each on its own thread. `reader` must not have
/// got past the span's start; without `may_jump` it decodes its way there.
/// `on_frame` is called on this thread, before each frame is encoded. Returns the predictor's
/// notes.
std::vector<std::string> run_pipeline(VideoReader& reader, const VideoTrack& track,
                                      const EncodeSettings& settings, TimeSpan span, bool may_jump,
                                      HevcEncoder& encoder,
                                      const std::function<void(Frame&)>& on_frame);

}  // namespace fovea
