#pragma once

#include "fovea/shared/gaze_map.h"

namespace fovea {

/// Saliency has no natural zero. This takes its least value for that, and its greatest for 1, which
/// changes neither NSS nor AUC. Where all is equal but for rounding, the map is zero.
inline GazeMap above_its_least(const cv::Mat1f& saliency) {
  double least = 0;
  double greatest = 0;
  cv::minMaxLoc(saliency, &least, &greatest);
  if (greatest - least <= 1e-5 * std::max(greatest, -least) + 1e-20) return {saliency.size(), 0.0F};
  GazeMap map;
  cv::subtract(saliency, least, map);
  map /= greatest - least;
  return map;
}

}  // namespace fovea
