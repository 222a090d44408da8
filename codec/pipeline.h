#pragma once

#include <functional>
#include <limits>

#include "codec/hevc/video_track.h"
#include "codec/video_reader.h"
#include "rate_control/rate_control.h"

namespace fovea {

/// The frames whose time, in seconds since the first frame, is from `start` to before `end`.
struct TimeSpan {
  double start = 0;
  double end = std::numeric_limits<double>::infinity();
};

using FrameTaker = std::function<void(Frame&, const QpOffsets&)>;

/// Decodes a span of a video and finds each frame's offsets on `grid`, on threads of its own.
/// `take` gets them on this thread; without foveation they are empty. `reader` must not have got
/// past the span's start; without `may_jump` it decodes its way there. Returns the predictor's
/// notes.
std::vector<std::string> run_pipeline(VideoReader& reader, const VideoTrack& track,
                                      const EncodeSettings& settings, const BlockGrid& grid,
                                      TimeSpan span, bool may_jump, const FrameTaker& take);

}  // namespace fovea
