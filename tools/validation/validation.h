#pragma once

#include <array>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tools/validation/contest.h"
#include "tools/validation/frame_judge.h"

namespace fovea {

/// The sides of local NSS's squares, on Yonetani's grid. The last takes in the whole map.
inline constexpr std::array<int, 3> kLocalNssSides = {11, 31, 161};
using LocalNss = std::array<float, kLocalNssSides.size()>;

/// One predictor on one clip.
struct PredictorScores {
  std::string name;
  std::vector<SaliencyScores> frames;
  std::vector<LocalNss> local_nss;  ///< For each of the clip's eye speeds.
};

struct ClipScores {
  std::string name;
  /// The center prior, then the contestants, then the human ceiling, which has no local NSS.
  std::vector<PredictorScores> predictors;
  /// Of gaze points, in degrees a second. Empty unless the gaze was recorded as samples.
  std::vector<float> eye_speeds;
};

struct Validation {
  std::vector<ClipScores> clips;
  double human_sigma_degrees = 0;  ///< The one of kHumanSigmaDegrees that scored best.
};

struct ValidationSettings {
  double viewing_distance = kDefaultViewingDistance;
  bool local_nss = false;
  /// Told the share of the clips that is done, by one thread at a time.
  std::function<void(double)> on_progress = [](double /*share*/) {};
};

/// Scores every frame of every clip, several clips at a time.
Validation validate(std::span<const WatchedClip> clips, const Contest& contest,
                    const ValidationSettings& settings);

}  // namespace fovea
