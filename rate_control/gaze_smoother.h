#pragma once

#include <deque>
#include <vector>

#include "fovea/shared/gaze_map.h"
#include "fovea/shared/picture.h"

namespace fovea {

/// Averages gaze density over the frames before and after each frame, along the motion, and never
/// across a cut. What is coded well in one frame is reused by the next ones, so a block should get
/// the weight of the gaze that its content is about to draw.
class GazeSmoother {
 public:
  /// With `causal`, each frame comes out at once, from the past alone.
  explicit GazeSmoother(bool causal) : causal_(causal) {}

  /// `density` is on the grid of the picture's motion, with a mean of 1, or all zero if nothing is
  /// known. Each call returns the averages that are now ready, in order, with a mean of 1.
  std::vector<GazeMap> push(const Picture& picture, const GazeMap& density);
  std::vector<GazeMap> finish();

 private:
  struct Step {
    double time;
    double duration;
    cv::Mat2f motion;
    GazeMap dwell;  // Density times seconds.
    GazeMap past;   // The faded sum of dwell up to and with this frame.
  };

  void release(std::size_t count, std::vector<GazeMap>& ready);

  bool causal_;
  std::deque<Step> waiting_;
  GazeMap past_;
  double past_time_ = 0;
};

}  // namespace fovea
