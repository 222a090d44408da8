#pragma once

#include <array>
#include <optional>
#include <vector>

#include "predictor/gap/base.h"
#include "predictor/gap/structure.h"
#include "predictor/training.h"

namespace fovea::gap {

/// All that any variant needs to know of one cell of one frame.
struct CellSample {
  std::array<std::array<float, kPatternSize>, kScales> patterns;
  std::array<float, kSmoothingSigmas.size()> smoothed;
};

/// A cell that was looked at, and a random one of the same frame.
struct SamplePair {
  CellSample positive;
  CellSample negative;
  /// In degrees per second, where the clip was recorded as samples.
  std::optional<float> eye_speed;
};

/// Draws evenly from the gaze points on the clip's key frames.
std::vector<SamplePair> draw_samples(const WatchedClip& clip, const TrainingSettings& settings);

}  // namespace fovea::gap
