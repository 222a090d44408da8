#pragma once

#include <opencv2/core.hpp>

namespace fovea {

/// Numbers every pixel, from 0 to `count` - 1.
struct PixelLabels {
  cv::Mat1i of_pixel;
  int count = 0;
};

/// Graph-based segmentation of a Lab picture (Felzenszwalb and Huttenlocher 2004). A larger
/// `scale`, their k, gives larger regions; none has fewer than `least_pixels`.
PixelLabels segment_picture(const cv::Mat3f& lab, float scale, int least_pixels);

}  // namespace fovea
