#pragma once

#include <array>
#include <span>
#include <string_view>
#include <vector>

#include "fovea/shared/gaze_map.h"
#include "predictor/gaze/recording.h"

namespace fovea {

enum SaliencyMetric { kNss, kAuc, kShuffledAuc, kCc, kSim, kKl, kInformationGain, kTimesChance };
inline constexpr std::array<std::string_view, 8> kSaliencyMetricNames = {
    "nss", "auc", "shuffled_auc", "cc", "sim", "kl", "gain", "times_chance"};

/// By SaliencyMetric. NaN where a frame has too little gaze for an answer.
using SaliencyScores = std::array<double, kSaliencyMetricNames.size()>;

/// The widths among which the thesis's human score takes the best: 2 to 32 of its pixels.
inline constexpr std::array<double, 5> kHumanSigmaDegrees = {2 / 30.0, 4 / 30.0, 8 / 30.0,
                                                             16 / 30.0, 32 / 30.0};

/// Scores maps against the gaze on the frames of one video.
class FrameJudge {
 public:
  /// `elsewhere` is gaze on other videos, the negatives of the shuffled AUC.
  FrameJudge(double aspect, double viewing_distance, std::span<const GazePoint> elsewhere);

  [[nodiscard]] SaliencyScores score(const GazeMap& prediction, const FrameGaze& gaze) const;

  [[nodiscard]] const GazeMap& center() const { return center_; }

  /// The ceiling: each viewer foretold by the others, and for CC, SIM and KL each half of the
  /// viewers by the other half. It leaves kTimesChance to `humans_times_chance`.
  [[nodiscard]] SaliencyScores score_humans(const FrameGaze& gaze) const;

  /// The human score of Johannesson (2005), 5.2, over chance: each viewer foretold by Gaussians
  /// round the others. These can be narrower than a cell, so no grid is involved.
  [[nodiscard]] double humans_times_chance(const FrameGaze& gaze, double sigma_degrees) const;

 private:
  [[nodiscard]] std::vector<cv::Point> cells_of(std::span<const GazePoint> gaze) const;
  [[nodiscard]] GazeMap density_of(const FrameGaze& gaze) const;
  [[nodiscard]] GazeMap with_center_prior(const GazeMap& density) const;
  void add_point_scores(const GazeMap& map, std::span<const cv::Point> gaze, double weight,
                        SaliencyScores& scores) const;

  double aspect_;
  double viewing_distance_;
  cv::Size grid_;
  GazeMap center_;
  std::vector<cv::Point> elsewhere_;
};

}  // namespace fovea
