#pragma once

#include <deque>
#include <opencv2/core.hpp>
#include <vector>

#include "fovea/shared/picture.h"

namespace fovea {

/// Averages a grid of values over the frames before and after each frame, and never across a cut.
class ShotSmoother {
 public:
  /// With `causal`, each frame comes out at once, from the past alone.
  explicit ShotSmoother(bool causal) : causal_(causal) {}

  /// Each returns the averages that are now ready, in order.
  std::vector<cv::Mat1f> push(const Picture& picture, const cv::Mat1f& values);
  std::vector<cv::Mat1f> finish();

 private:
  /// Values times the seconds that they count for, as seen from `time`.
  struct Sum {
    double time = 0;
    double seconds = 0;
    cv::Mat1f values;

    void add_faded(const Sum& other, double fade_seconds);
  };

  cv::Mat1f release();

  bool causal_;
  std::deque<Sum> waiting_;
  Sum past_;  // Of all that was released in this shot.
};

}  // namespace fovea
