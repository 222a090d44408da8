#pragma once

#include <deque>
#include <string_view>
#include <vector>

#include "predictor/neural/activity.h"
#include "predictor/neural/network.h"

namespace fovea {

/// The network's map and the speed of things, as seen from one side in time and carried along the
/// motion to a frame.
struct Outlook {
  GazeMap nearest;  ///< From the closest frame on that side that the network saw.
  double time = 0;  ///< That frame's.
  GazeMap average;  ///< Over about a second, or as far as that side is known.
  cv::Mat1f speed;  ///< Activity::own_speed, averaged likewise.
};

/// All that is known about one frame, on the grid of Picture::motion.
struct Moment {
  FrameTime frame;
  double shot_age = 0;  ///< Seconds since the last cut.
  cv::Rect content;     ///< In cells.
  Activity activity;
  Outlook past;
  Outlook future;  ///< The same as `past` where nothing lies ahead.
};

/// Runs the network on a few frames a second, and spreads its maps over the frames between.
class MomentStream {
 public:
  /// If `causal`, each push returns that picture's moment; else moments come half a second late
  /// for each of `spare_threads`.
  MomentStream(std::string_view onnx, double fps, bool causal);

  std::vector<Moment> push(const Picture& picture);
  std::vector<Moment> finish();

 private:
  struct Step {
    Moment moment;
    cv::Mat2f motion;
  };
  /// A frame for the network, and those that follow it up to the next.
  struct Stretch {
    bool cut = false;
    cv::Mat3b picture;  // Until the network has seen it.
    GazeMap map;
    std::vector<Step> steps;
  };

  void run_network();
  void look_back(Step& step, const GazeMap& map, bool cut);
  void look_ahead();
  std::vector<Moment> release(std::size_t stretches_kept);

  SaliencyNetwork network_;
  double runs_per_second_;
  bool causal_;
  ActivityMeter meter_;
  std::deque<Stretch> stretches_;
  double cut_time_;
  double slot_ = 0;
  int stretch_length_ = 0;
  Outlook past_;
  double past_time_ = 0;
};

}  // namespace fovea
