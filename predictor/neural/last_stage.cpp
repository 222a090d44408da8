#include "predictor/neural/last_stage.h"

#include <Eigen/Core>
#include <cmath>

namespace fovea {
namespace {

constexpr int kStageSteps = 600;
constexpr int kStageBatch = 8;
constexpr float kStageRate = 0.02F;
constexpr float kDirectDecay = 0.003F;
constexpr float kHiddenDecay = 0.01F;
constexpr float kFaintestScore = -30;  // Against the best cell; keeps clear of denormals.
// Recorded gaze alone would write off the edges of the picture, and any text there.
constexpr float kLeastOfNetwork = 0.3F;

using CellValues = Eigen::Array<float, 1, Eigen::Dynamic>;
using CueRows = Eigen::Map<const Eigen::Array<float, kCueCount, Eigen::Dynamic, Eigen::RowMajor>>;
using UnitRows = Eigen::Array<float, kStageUnits, Eigen::Dynamic, Eigen::RowMajor>;
using StageVector = Eigen::Array<float, Eigen::Dynamic, 1>;

constexpr int kUnitBias = kCueCount;
constexpr int kUnitOutput = kCueCount + 1;

constexpr int unit_start(int unit) {
  return kCueCount + unit * (kCueCount + 2);
}

CueRows cue_rows(const cv::Mat1f& cues) {
  return {cues[0], kCueCount, cues.cols};
}

struct StagePass {
  UnitRows hidden;
  CellValues shares;  // They sum to 1.
};

// Sums of rows, not matrix products: Eigen would share those out over threads.
StagePass run_stage(const float* weights, const CueRows& cues) {
  const auto weighted_sum = [&](const float* factors, auto&& sum) {
    for (int cue = 0; cue < kCueCount; ++cue) sum += factors[cue] * cues.row(cue);
  };
  StagePass pass{UnitRows(kStageUnits, cues.cols())};
  CellValues scores = CellValues::Zero(cues.cols());
  weighted_sum(weights, scores);
  for (int unit = 0; unit < kStageUnits; ++unit) {
    const float* own = weights + unit_start(unit);
    auto level = pass.hidden.row(unit);
    level.setConstant(own[kUnitBias]);
    weighted_sum(own, level);
    level = level.max(0.0F);
    scores += own[kUnitOutput] * level;
  }
  pass.shares = (scores - scores.maxCoeff()).max(kFaintestScore).exp();
  pass.shares /= pass.shares.sum();
  return pass;
}

/// Adds the gradient of the example's cross-entropy.
void add_stage_gradient(const StageVector& weights, const StageExample& example,
                        StageVector& gradient) {
  cv::Mat1f values;
  example.cues.convertTo(values, CV_32F);
  const CueRows cues = cue_rows(values);
  const StagePass pass = run_stage(weights.data(), cues);
  const CellValues error = pass.shares - CellValues::Map(example.gaze[0], cues.cols());

  const auto add_weighted = [&](int start, const CellValues& slope) {
    for (int cue = 0; cue < kCueCount; ++cue)
      gradient[start + cue] += (slope * cues.row(cue)).sum();
  };
  add_weighted(0, error);
  for (int unit = 0; unit < kStageUnits; ++unit) {
    const int start = unit_start(unit);
    const CellValues slope =
        (pass.hidden.row(unit) * 1e30F).min(1.0F) * error * weights[start + kUnitOutput];
    add_weighted(start, slope);
    gradient[start + kUnitBias] += slope.sum();
    gradient[start + kUnitOutput] += (error * pass.hidden.row(unit)).sum();
  }
}

/// 1 for each weight that is fitted, and 0 for those of the cues left out.
StageVector weights_in_use(const std::bitset<kCueCount>& without) {
  StageVector used = StageVector::Ones(kStageWeights);
  for (int cue = 0; cue < kCueCount; ++cue) {
    if (!without[cue]) continue;
    used[cue] = 0;
    for (int unit = 0; unit < kStageUnits; ++unit) used[unit_start(unit) + cue] = 0;
  }
  return used;
}

}  // namespace

cv::Mat1f apply_stage(std::span<const float> weights, const cv::Mat1f& cues) {
  const CellValues network = (2 * cue_rows(cues).row(kCueNetwork)).exp();
  const CellValues shares = run_stage(weights.data(), cue_rows(cues))
                                .shares.max(network * (kLeastOfNetwork / network.sum()));
  cv::Mat1f density(1, cues.cols);
  CellValues::Map(density[0], cues.cols) = shares / shares.mean();
  return density;
}

std::vector<float> fit_stage(std::span<const std::span<const StageExample>> clips,
                             const StageFitting& fitting) {
  cv::RNG random(fitting.seed);
  const StageVector used = weights_in_use(fitting.without);
  // Weights decay towards the network's map as it is, so little data changes little.
  StageVector prior = StageVector::Zero(kStageWeights);
  prior[kCueNetwork] = 2;
  StageVector decay = StageVector::Constant(kStageWeights, kHiddenDecay);
  decay.head(kCueCount) = kDirectDecay;
  StageVector weights = prior;
  for (float& weight : weights.tail(kStageWeights - kCueCount)) weight = random.gaussian(0.15);
  weights *= used;

  // Adam (Kingma and Ba 2015), with a rate that falls to zero.
  StageVector mean = StageVector::Zero(kStageWeights);
  StageVector square = mean;
  for (int step = 1; step <= kStageSteps; ++step) {
    StageVector gradient = StageVector::Zero(kStageWeights);
    for (int i = 0; i < kStageBatch; ++i) {
      const auto& clip = clips[(step * kStageBatch + i) % clips.size()];
      add_stage_gradient(weights, clip[random(clip.size())], gradient);
    }
    gradient = (gradient / kStageBatch + decay * (weights - prior)) * used;
    mean += 0.1F * (gradient - mean);
    square += 0.01F * (gradient.square() - square);
    const float unbias = std::sqrt(1 - std::pow(0.99, step)) / (1 - std::pow(0.9, step));
    const float rate = kStageRate * (kStageSteps + 1 - step) / kStageSteps;
    weights -= rate * unbias * mean / (square.sqrt() + 1e-6F);
  }
  return {weights.begin(), weights.end()};
}

}  // namespace fovea
