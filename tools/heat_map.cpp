#include "tools/heat_map.h"

#include <opencv2/imgproc.hpp>

namespace fovea {

cv::Mat3b with_heat_map(const cv::Mat3b& image, const GazeMap& map) {
  constexpr double kPeakOpacity = 0.6;
  cv::Mat1f heat;
  cv::normalize(with_unit_mean(map), heat, 1, 0, cv::NORM_INF);
  cv::sqrt(heat, heat);  // Shows the faint parts too.

  cv::Mat1b levels;
  heat.convertTo(levels, CV_8U, 255);
  cv::Mat colour;
  cv::applyColorMap(levels, colour, cv::COLORMAP_TURBO);
  cv::cvtColor(colour, colour, cv::COLOR_BGR2RGB);
  cv::resize(colour, colour, image.size());

  cv::Mat1f opacity;
  cv::resize(heat * kPeakOpacity, opacity, image.size());
  cv::Mat3b painted;
  cv::blendLinear(colour, image, opacity, 1 - opacity, painted);
  return painted;
}

}  // namespace fovea
