#pragma once

#include <opencv2/imgproc.hpp>

#include "fovea/shared/gaze_map.h"

namespace fovea {

/// Moves an image of the previous frame to where its content is now. `motion` is as in Picture,
/// and of the image's size. Its negative moves an image back in time, to a close approximation.
inline cv::Mat follow_motion(const cv::Mat& previous, const cv::Mat2f& motion) {
  cv::Mat2f source(motion.size());
  for (int y = 0; y < motion.rows; ++y) {
    for (int x = 0; x < motion.cols; ++x) source(y, x) = motion(y, x) + cv::Vec2f(x, y);
  }
  cv::Mat moved;
  cv::remap(previous, moved, source, cv::noArray(), cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  return moved;
}

}  // namespace fovea
