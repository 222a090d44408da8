#pragma once

#include <cstdint>
#include <span>

#include "tools/validation/contest.h"

// The pictures of Johannesson (2005), section 7.4.
namespace fovea {

/// The map scaled and cut off at 1 so that its mean is 0.3, or as near as its zeros allow.
cv::Mat1f spotlight_mask(const GazeMap& map);

/// One frame from top to bottom: as it is, lit by each contestant's map, and lit by recorded gaze.
cv::Mat3b spotlight_picture(const WatchedClip& clip, std::span<const Contestant> contestants,
                            std::int64_t frame, double viewing_distance);

}  // namespace fovea
