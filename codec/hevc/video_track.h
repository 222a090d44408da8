#pragma once

#include <string>
#include <vector>

#include "codec/video_reader.h"

namespace fovea {

/// The video that will be written: what both x265 and the container must be told of it.
struct VideoTrack {
  /// The size, format, aspect and colour of every frame, and any HDR mastering data. No pixels.
  FramePtr look;
  AVRational time_base{};
  AVRational frame_rate{};
  std::int64_t first_pts = 0;
  bool dolby_vision = false;  ///< Its metadata is carried over.
  std::vector<std::string> notes;
};

/// Throws for video that would come out wrong.
VideoTrack describe_track(VideoReader& reader);

/// Repeats the last column or row where the track is wider or taller than the frame.
void pad_to_track(Frame& frame, const VideoTrack& track);

}  // namespace fovea
