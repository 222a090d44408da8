#include "rate_control/gaze_smoother.h"

#include <algorithm>
#include <cmath>

#include "fovea/shared/motion.h"

namespace fovea {
namespace {

constexpr double kPastSeconds = 0.4;  // Time constants of the fading.
constexpr double kFutureSeconds = 0.6;
constexpr double kLookAheadSeconds = 1.0;
constexpr std::size_t kMostFramesAhead = 40;  // Each is held at full size.
constexpr std::size_t kFramesPerPass = 4;     // One pass back through the look-ahead serves these.

}  // namespace

std::vector<GazeMap> GazeSmoother::push(const Picture& picture, const GazeMap& density) {
  std::vector<GazeMap> ready;
  if (picture.cut) {
    release(waiting_.size(), ready);
    past_.release();
  }
  const GazeMap dwell(density * picture.duration);
  const cv::Mat2f& motion = picture.motion;
  const double fade = std::exp((past_time_ - picture.time) / kPastSeconds);
  past_ = past_.empty() ? dwell : GazeMap(dwell + fade * follow_motion(past_, motion));
  past_time_ = picture.time;
  waiting_.push_back({picture.time, picture.duration, motion, dwell, past_});

  if (causal_) {
    release(1, ready);
  } else if (waiting_.size() > kFramesPerPass &&
             (waiting_.size() >= kMostFramesAhead ||
              picture.time - waiting_[kFramesPerPass - 1].time >= kLookAheadSeconds)) {
    release(kFramesPerPass, ready);
  }
  return ready;
}

std::vector<GazeMap> GazeSmoother::finish() {
  std::vector<GazeMap> ready;
  release(waiting_.size(), ready);
  return ready;
}

void GazeSmoother::release(std::size_t count, std::vector<GazeMap>& ready) {
  if (count == 0) return;
  const std::size_t first = ready.size();
  ready.resize(first + count);
  GazeMap future(past_.size(), 0.0F);
  for (std::size_t i = waiting_.size(); i-- > 0;) {
    const Step& step = waiting_[i];
    if (i < count) ready[first + i] = with_unit_mean(GazeMap(step.past + future));
    if (i == 0) break;
    const double fade = std::exp((waiting_[i - 1].time - step.time) / kFutureSeconds);
    future = fade * follow_motion(future + step.dwell, cv::Mat2f(-step.motion));
  }
  waiting_.erase(waiting_.begin(), waiting_.begin() + count);
}

}  // namespace fovea
