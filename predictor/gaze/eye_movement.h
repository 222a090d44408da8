#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <optional>
#include <string_view>
#include <vector>

#include "predictor/gaze/recording.h"

namespace fovea {

/// Fixation, slow pursuit, fast pursuit and saccade: the quartiles of eye speed, slowest first
/// (Yonetani et al. 2013, 2.2). A type is an index into this list.
inline constexpr std::array<std::string_view, 4> kEyeMovementNames = {"FX", "SP", "FP", "SC"};

/// Measures how fast each viewer's gaze moves over one video.
class EyeSpeedMeter {
 public:
  explicit EyeSpeedMeter(const VideoFormat& format,
                         double viewing_distance = kDefaultViewingDistance);

  /// Takes every frame in order. Returns degrees per second for each point of `gaze`, or nothing
  /// for a viewer whose gaze was not on the picture just before.
  std::vector<std::optional<float>> push(const FrameTime& frame, const FrameGaze& gaze);

  /// Whether the gaze so far looks like tracker samples. Fixations hold still and leave saccades
  /// out, so their speeds mean nothing. WatchedClip::recorded_as_samples, if set, overrules this.
  [[nodiscard]] bool looks_like_samples() const { return moving_ > still_; }

 private:
  struct Glance {
    double time;
    FrameGaze gaze;
  };

  double aspect_;
  double heights_per_degree_;
  std::deque<Glance> recent_;
  std::int64_t moving_ = 0;
  std::int64_t still_ = 0;
};

/// Sorts eye speeds into the four types, by the quartiles of a data set's speeds.
class EyeMovementTypes {
 public:
  /// Throws if there are no speeds.
  explicit EyeMovementTypes(std::vector<float> speeds);

  [[nodiscard]] int type_of(float speed) const;
  /// The highest speed of each type but the last, in degrees per second.
  [[nodiscard]] const std::array<float, 3>& thresholds() const { return thresholds_; }

 private:
  std::array<float, 3> thresholds_{};
};

}  // namespace fovea
