#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/core.hpp>

#include "fovea/settings.h"

namespace fovea {

/// The density of gaze over the whole displayed picture, on a small grid of any size. Values are
/// not negative and their scale is free; a map of zeros says that nothing is known.
using GazeMap = cv::Mat1f;

/// The one conversion from visual angle to a share of the picture's height.
inline double degrees_to_heights(double degrees,
                                 double viewing_distance = kDefaultViewingDistance) {
  return 2 * viewing_distance * std::tan(degrees * std::numbers::pi / 360);
}

/// A grid of square cells over a picture of the given width-to-height ratio. A strip longer than
/// 4:1 gets oblong cells instead, so that no shape makes the grid large.
inline cv::Size grid_size(double aspect, int short_side) {
  const double ratio = std::min(std::max(aspect, 1 / aspect), 4.0);
  const int long_side = static_cast<int>(std::lround(short_side * ratio));
  return aspect >= 1 ? cv::Size(long_side, short_side) : cv::Size(short_side, long_side);
}

/// The map scaled to a mean of 1; flat if it was all zero.
inline GazeMap with_unit_mean(const GazeMap& map) {
  const double mean = cv::mean(map)[0];
  return mean > 0 ? GazeMap(map / mean) : GazeMap(map.size(), 1.0F);
}

}  // namespace fovea
