#include "tools/validation/saliency_metrics.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <opencv2/imgproc.hpp>
#include <vector>

namespace fovea {
namespace {

/// Keeps one glance at a cell of zero density from deciding the information gain.
constexpr double kEvenShare = 0.001;
/// The MIT saliency benchmark's guard in its KL divergence.
constexpr float kKlEpsilon = 2.2204e-16F;

struct Spread {
  double mean;
  double deviation;  ///< 0 for a map that is flat but for rounding.
};

Spread spread_of(const GazeMap& map) {
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(map, mean, deviation);
  return {mean[0], deviation[0] > 1e-5 * mean[0] ? deviation[0] : 0};
}

template <typename Score>
double mean_at(std::span<const cv::Point> gaze, Score score) {
  double sum = 0;
  for (const cv::Point cell : gaze) sum += score(cell);
  return sum / gaze.size();
}

/// The chance that the map is higher at a gaze point than a negative is.
double area_under_roc(const GazeMap& map, std::span<const cv::Point> gaze,
                      std::span<const float> negatives) {
  if (negatives.empty()) return std::numeric_limits<double>::quiet_NaN();
  return mean_at(gaze, [&](cv::Point cell) {
    const float positive = map(cell);
    const float* values = negatives.data();
    int balance = 0;
#pragma omp simd reduction(+ : balance)
    for (std::size_t i = 0; i < negatives.size(); ++i) {
      balance += static_cast<int>(values[i] < positive) - static_cast<int>(values[i] > positive);
    }
    return 0.5 + 0.5 * balance / negatives.size();
  });
}

double mean_log_density(const GazeMap& map, std::span<const cv::Point> gaze) {
  const double mean = cv::mean(map)[0];
  if (mean == 0) return 0;
  return mean_at(gaze, [&](cv::Point cell) {
    return std::log2((1 - kEvenShare) * map(cell) / mean + kEvenShare);
  });
}

GazeMap with_unit_sum(const GazeMap& map) {
  return with_unit_mean(map) / static_cast<double>(map.total());
}

}  // namespace

cv::Point cell_of(const GazePoint& point, cv::Size grid) {
  return {std::min(static_cast<int>(point.x * grid.width), grid.width - 1),
          std::min(static_cast<int>(point.y * grid.height), grid.height - 1)};
}

GazeMap resampled(const GazeMap& map, cv::Size grid) {
  if (map.size() == grid) return map;
  // Interpolation would leave a flat map with rounding errors, which AUC would then rank.
  if (spread_of(map).deviation == 0) return {grid, 1.0F};
  GazeMap resized;
  const bool shrinks = map.cols >= grid.width && map.rows >= grid.height;
  cv::resize(map, resized, grid, 0, 0, shrinks ? cv::INTER_AREA : cv::INTER_LINEAR);
  return resized;
}

double nss(const GazeMap& map, std::span<const cv::Point> gaze) {
  const Spread spread = spread_of(map);
  if (spread.deviation == 0) return 0;
  return (mean_at(gaze, [&](cv::Point cell) { return map(cell); }) - spread.mean) /
         spread.deviation;
}

double local_nss(const GazeMap& map, cv::Point gaze, int side) {
  const cv::Rect window =
      cv::Rect(gaze.x - side / 2, gaze.y - side / 2, side, side) & cv::Rect({}, map.size());
  const cv::Point inside = gaze - window.tl();
  return nss(map(window), {&inside, 1});
}

double auc(const GazeMap& map, std::span<const cv::Point> gaze) {
  const GazeMap cells = map.isContinuous() ? map : map.clone();
  return area_under_roc(map, gaze, {cells[0], cells.total()});
}

double shuffled_auc(const GazeMap& map, std::span<const cv::Point> gaze,
                    std::span<const cv::Point> negatives) {
  std::vector<float> values(negatives.size());
  std::ranges::transform(negatives, values.begin(), [&](cv::Point cell) { return map(cell); });
  return area_under_roc(map, gaze, values);
}

double information_gain(const GazeMap& map, const GazeMap& baseline,
                        std::span<const cv::Point> gaze) {
  return mean_log_density(map, gaze) - mean_log_density(baseline, gaze);
}

double times_chance(const GazeMap& map, std::span<const cv::Point> gaze) {
  const Spread spread = spread_of(map);
  if (spread.deviation == 0) return 1;
  return mean_at(gaze, [&](cv::Point cell) { return map(cell); }) / spread.mean;
}

double linear_correlation(const GazeMap& map, const GazeMap& recorded) {
  const Spread first = spread_of(map);
  const Spread second = spread_of(recorded);
  if (first.deviation == 0 || second.deviation == 0) return 0;
  const GazeMap standard = (map - first.mean) / first.deviation;
  return standard.dot(GazeMap((recorded - second.mean) / second.deviation)) / map.total();
}

double similarity(const GazeMap& map, const GazeMap& recorded) {
  // For two densities, the sum of the smaller values is 1 less half the sum of the differences.
  return 1 - cv::norm(with_unit_sum(map), with_unit_sum(recorded), cv::NORM_L1) / 2;
}

double kl_divergence(const GazeMap& map, const GazeMap& recorded) {
  const GazeMap truth = with_unit_sum(recorded);
  const GazeMap ratio = truth / GazeMap(with_unit_sum(map) + kKlEpsilon) + kKlEpsilon;
  GazeMap logarithm;
  cv::log(ratio, logarithm);
  return truth.dot(logarithm);
}

}  // namespace fovea
