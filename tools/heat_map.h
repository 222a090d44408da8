#pragma once

#include <opencv2/core.hpp>

#include "fovea/shared/gaze_map.h"

namespace fovea {

/// Paints the map over an RGB image: the denser, the hotter and the more opaque.
cv::Mat3b with_heat_map(const cv::Mat3b& image, const GazeMap& map);

}  // namespace fovea
