#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <vector>

#include "predictor/neural/cues.h"

namespace fovea {

// The last stage scores each cell from its cues, with one hidden layer and a direct path, and takes
// a softmax over the cells.

inline constexpr int kStageUnits = 16;
/// The direct weights; then for each unit its weights, its bias and its weight in the score.
inline constexpr std::size_t kStageWeights = kCueCount + kStageUnits * (kCueCount + 2);

/// The density, of mean 1, over the cells that `cues` describes: one row. No cell falls far
/// below what the network alone gives it.
cv::Mat1f apply_stage(std::span<const float> weights, const cv::Mat1f& cues);

/// One frame to learn from.
struct StageExample {
  cv::Mat cues;    ///< As from gather_cues, in half precision.
  cv::Mat1f gaze;  ///< The share of viewers on each cell of the content.
};

struct StageFitting {
  std::uint32_t seed = 1;
  std::bitset<kCueCount> without;  ///< Cues that get no weight.
};

/// The weights that make the recorded gaze most likely. Every clip counts the same; none is empty.
std::vector<float> fit_stage(std::span<const std::span<const StageExample>> clips,
                             const StageFitting& fitting);

}  // namespace fovea
