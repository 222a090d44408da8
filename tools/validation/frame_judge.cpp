#include "tools/validation/frame_judge.h"

#include <cmath>
#include <limits>
#include <numbers>

#include "predictor/center.h"
#include "predictor/gaze/recorded_predictor.h"
#include "tools/validation/saliency_metrics.h"

namespace fovea {
namespace {

constexpr int kScoringGridSide = 90;
constexpr double kRecordedSigmaDegrees = 1;
/// A few viewers leave most of the picture at zero, where the next one may still look.
constexpr double kCenterShareInCeiling = 0.1;

SaliencyScores no_scores() {
  SaliencyScores scores;
  scores.fill(std::numeric_limits<double>::quiet_NaN());
  return scores;
}

void add_density_scores(const GazeMap& map, const GazeMap& recorded, double weight,
                        SaliencyScores& scores) {
  scores[kCc] += weight * linear_correlation(map, recorded);
  scores[kSim] += weight * similarity(map, recorded);
  scores[kKl] += weight * kl_divergence(map, recorded);
}

/// The share of a Gaussian that lies between 0 and `length`.
double share_within(double center, double length, double sigma) {
  const double scale = sigma * std::numbers::sqrt2;
  return (std::erf(center / scale) + std::erf((length - center) / scale)) / 2;
}

}  // namespace

FrameJudge::FrameJudge(double aspect, double viewing_distance, std::span<const GazePoint> elsewhere)
    : aspect_(aspect),
      viewing_distance_(viewing_distance),
      grid_(grid_size(aspect, kScoringGridSide)),
      center_(with_unit_mean(center_prior(grid_))),
      elsewhere_(cells_of(elsewhere)) {}

std::vector<cv::Point> FrameJudge::cells_of(std::span<const GazePoint> gaze) const {
  std::vector<cv::Point> cells;
  cells.reserve(gaze.size());
  for (const GazePoint& point : gaze) cells.push_back(cell_of(point, grid_));
  return cells;
}

GazeMap FrameJudge::density_of(const FrameGaze& gaze) const {
  return gaze_density(gaze, grid_, degrees_to_heights(kRecordedSigmaDegrees, viewing_distance_));
}

GazeMap FrameJudge::with_center_prior(const GazeMap& density) const {
  return (1 - kCenterShareInCeiling) * with_unit_mean(density) + kCenterShareInCeiling * center_;
}

void FrameJudge::add_point_scores(const GazeMap& map, std::span<const cv::Point> gaze,
                                  double weight, SaliencyScores& scores) const {
  scores[kNss] += weight * nss(map, gaze);
  scores[kAuc] += weight * auc(map, gaze);
  scores[kShuffledAuc] += weight * shuffled_auc(map, gaze, elsewhere_);
  scores[kInformationGain] += weight * information_gain(map, center_, gaze);
}

SaliencyScores FrameJudge::score(const GazeMap& prediction, const FrameGaze& gaze) const {
  if (gaze.empty()) return no_scores();
  const GazeMap map = resampled(prediction, grid_);
  const std::vector<cv::Point> cells = cells_of(gaze);
  SaliencyScores scores{};
  add_point_scores(map, cells, 1, scores);
  add_density_scores(map, density_of(gaze), 1, scores);
  scores[kTimesChance] = times_chance(map, cells);
  return scores;
}

SaliencyScores FrameJudge::score_humans(const FrameGaze& gaze) const {
  if (gaze.size() < 2) return no_scores();
  std::array<FrameGaze, 2> halves;
  for (std::size_t i = 0; i < gaze.size(); ++i) halves[i % 2].push_back(gaze[i]);
  const GazeMap even = density_of(halves[0]);
  const GazeMap odd = density_of(halves[1]);
  SaliencyScores scores{};
  add_density_scores(with_center_prior(even), odd, 0.5, scores);
  add_density_scores(with_center_prior(odd), even, 0.5, scores);

  const GazeMap everyone = even + odd;
  for (const GazePoint& viewer : gaze) {
    const cv::Point cell = cell_of(viewer, grid_);
    const GazeMap others = everyone - density_of({viewer});
    add_point_scores(with_center_prior(others), {&cell, 1}, 1.0 / gaze.size(), scores);
  }
  scores[kTimesChance] = std::numeric_limits<double>::quiet_NaN();
  return scores;
}

double FrameJudge::humans_times_chance(const FrameGaze& gaze, double sigma_degrees) const {
  if (gaze.size() < 2) return std::numeric_limits<double>::quiet_NaN();
  // Lengths are in picture heights, so the picture's area is its aspect.
  const double sigma = degrees_to_heights(sigma_degrees, viewing_distance_);
  const auto mass_of = [&](const GazePoint& point) {
    return 2 * std::numbers::pi * sigma * sigma * share_within(point.x * aspect_, aspect_, sigma) *
           share_within(point.y, 1, sigma);
  };
  double all_mass = 0;
  for (const GazePoint& point : gaze) all_mass += mass_of(point);
  double sum = 0;
  for (const GazePoint& viewer : gaze) {
    double height = 0;
    for (const GazePoint& other : gaze) {
      const cv::Point2d away((other.x - viewer.x) * aspect_ / sigma, (other.y - viewer.y) / sigma);
      if (&other != &viewer && away.dot(away) < 100) height += std::exp(-away.dot(away) / 2);
    }
    sum += height / (all_mass - mass_of(viewer));
  }
  return aspect_ * sum / gaze.size();
}

}  // namespace fovea
