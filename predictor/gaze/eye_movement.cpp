#include "predictor/gaze/eye_movement.h"

#include <algorithm>
#include <cmath>

#include "fovea/shared/fail.h"
#include "fovea/shared/gaze_map.h"

namespace fovea {
namespace {

// Speed is taken over at least this many seconds. Trackers of 30 Hz repeat their position on faster
// video, and over a shorter span noise would make the speed depend on the frame rate.
constexpr double kLeastSpeedSpan = 0.03;

}  // namespace

EyeSpeedMeter::EyeSpeedMeter(const VideoFormat& format, double viewing_distance)
    : aspect_(format.aspect), heights_per_degree_(degrees_to_heights(1, viewing_distance)) {}

std::vector<std::optional<float>> EyeSpeedMeter::push(const FrameTime& frame,
                                                      const FrameGaze& gaze) {
  recent_.push_back({frame.time, gaze});
  while (recent_.size() > 1 && frame.time - recent_[1].time >= kLeastSpeedSpan) recent_.pop_front();
  const Glance& earlier = recent_.front();
  const double seconds = frame.time - earlier.time;

  std::vector<std::optional<float>> speeds(gaze.size());
  if (seconds < kLeastSpeedSpan) return speeds;
  for (std::size_t i = 0; i < gaze.size(); ++i) {
    const GazePoint& to = gaze[i];
    const auto from = std::ranges::lower_bound(earlier.gaze, to.viewer, {}, &GazePoint::viewer);
    if (from == earlier.gaze.end() || from->viewer != to.viewer) continue;
    const double heights = std::hypot((to.x - from->x) * aspect_, to.y - from->y);
    speeds[i] = heights / heights_per_degree_ / seconds;
    ++(heights > 0 ? moving_ : still_);
  }
  return speeds;
}

EyeMovementTypes::EyeMovementTypes(std::vector<float> speeds) {
  if (speeds.empty()) {
    fail("eye-movement types need gaze that was recorded as samples, not as fixations");
  }
  for (std::size_t i = 0; i < thresholds_.size(); ++i) {
    const auto quartile = speeds.begin() + (speeds.size() - 1) * (i + 1) / kEyeMovementNames.size();
    std::ranges::nth_element(speeds, quartile);
    thresholds_[i] = *quartile;
  }
}

int EyeMovementTypes::type_of(float speed) const {
  return std::ranges::lower_bound(thresholds_, speed) - thresholds_.begin();
}

}  // namespace fovea
