#pragma once

#include <opencv2/core.hpp>

#include "fovea/shared/picture.h"

namespace cv {
class DISOpticalFlow;
}

namespace fovea {

/// Fills in the rest of a picture from its RGB pixels and the pictures before it.
class SceneAnalyzer {
 public:
  SceneAnalyzer();

  void analyze(Picture& picture);

 private:
  bool is_cut(const cv::Mat1b& luma, const cv::Mat2f& flow);

  cv::Ptr<cv::DISOpticalFlow> flow_finder_;
  cv::Mat1b previous_;
  double usual_mismatch_ = 0;
  cv::Rect lit_;  // Everything in this shot so far that was not black.
};

}  // namespace fovea
