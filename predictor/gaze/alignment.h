#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fovea/settings.h"
#include "fovea/shared/picture.h"
#include "predictor/gaze/gaze_file.h"

namespace fovea {

/// What became of the samples of a recording.
struct GazeCounts {
  std::int64_t used = 0;
  std::int64_t lost = 0;  ///< The tracker had no position.
  std::int64_t off_picture = 0;
  std::int64_t outside_clip = 0;  ///< Before its first frame, or after its stated end.
};

/// A file's screen and clock as the user gave them. Anything left empty comes from the file.
struct GazePlacement {
  cv::Rect2d rectangle;
  cv::Size2d screen;
  std::optional<double> start;  ///< In seconds.
};

/// The placement for one of `files` files. Throws UsageError for settings that cannot be read.
GazePlacement gaze_placement(const GazeAlignment& alignment, std::size_t file, std::size_t files);

/// Turns a file's positions into shares of the picture and its times into the video's, in order,
/// and drops the samples that miss. Throws, naming the likely cause, if most of them do. Adds to
/// `counts`, and returns what had to be assumed, a phrase each.
std::vector<std::string> align_to_video(GazeFile& file, const GazePlacement& placement,
                                        const VideoFormat& format, GazeCounts& counts);

}  // namespace fovea
