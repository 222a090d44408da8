#include "tools/quality/scorer.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>
#include <opencv2/imgproc.hpp>

#include "predictor/center.h"

namespace fovea {
namespace {

/// The sigma of the weight round a gaze point: Li, Qin and Itti (2011).
constexpr double kGlanceSigmaDegrees = 2;
constexpr double kGlanceBinsPerDecibel = 100;
/// The predicted regions are the smallest part of the picture that holds this share of the gaze.
constexpr double kRegionGazeShare = 0.8;
/// Pulse is measured on blocks of 32x32 pixels, the size that x265 gives a QP of its own.
constexpr int kPulseBlockCells = 8;
/// In squared levels. Changes among errors that nobody can see are no pulse.
constexpr double kPulseErrorFloor = 1;

struct WeightedSum {
  double sum = 0;
  double weight = 0;
};

/// The sum of a map over the whole picture, under a Gaussian. `sigma` is in cells.
WeightedSum sum_round(const cv::Mat1f& map, const GazePoint& point, cv::Size2d sigma) {
  const std::vector<float> across = bell_curve(map.cols, point.x * map.cols, sigma.width);
  const std::vector<float> down = bell_curve(map.rows, point.y * map.rows, sigma.height);
  double sum = 0;
  for (int y = 0; y < map.rows; ++y) {
    if (down[y] < 1e-7F) continue;
    const float* row = map[y];
    float row_sum = 0;
#pragma omp simd reduction(+ : row_sum)
    for (std::size_t x = 0; x < across.size(); ++x) row_sum += across[x] * row[x];
    sum += down[y] * row_sum;
  }
  return {sum, std::accumulate(across.begin(), across.end(), 0.0) *
                   std::accumulate(down.begin(), down.end(), 0.0)};
}

cv::Mat1b predicted_regions(const GazeMap& prediction) {
  std::vector<float> densities(prediction.begin(), prediction.end());
  std::ranges::sort(densities, std::greater());
  double wanted = kRegionGazeShare * cv::sum(prediction)[0];
  std::size_t last = 0;
  while (last + 1 < densities.size() && (wanted -= densities[last]) > 0) ++last;
  return prediction >= densities[last];
}

cv::Mat1f averaged_onto(const cv::Mat1f& map, cv::Size grid) {
  cv::Mat1f averaged;
  cv::resize(map, averaged, grid, 0, 0, cv::INTER_AREA);
  return averaged;
}

double mean_change(const cv::Mat1f& now, const cv::Mat1f& before) {
  return before.empty() ? kNoValue : cv::norm(now, before, cv::NORM_L1) / now.total();
}

}  // namespace

Scorer::Scorer(const ScoreSettings& settings, double aspect)
    : settings_(settings),
      aspect_(aspect),
      glance_histogram_(std::lround(settings.highest_psnr * kGlanceBinsPerDecibel) + 1) {}

double Scorer::decibels(double mse) const {
  return std::clamp(10 * std::log10(255 * 255 / mse), 0.0, settings_.highest_psnr);
}

cv::Size2d Scorer::fovea_in_cells(cv::Size grid) const {
  const double heights = degrees_to_heights(kGlanceSigmaDegrees, settings_.viewing_distance);
  // Half a cell at least, or a gaze point between cells would give none of them weight.
  return {std::max(heights * grid.width / aspect_, 0.5), std::max(heights * grid.height, 0.5)};
}

FrameScores Scorer::add(const FrameErrors& errors, const FrameGaze& gaze,
                        const GazeMap& prediction) {
  FrameScores frame;
  Scores& scores = frame.scores;
  scores[Metric::kPsnrY] = decibels(errors.mse);
  if (errors.chroma_mse) {
    scores[Metric::kPsnrU] = decibels((*errors.chroma_mse)[0]);
    scores[Metric::kPsnrV] = decibels((*errors.chroma_mse)[1]);
  }
  scores[Metric::kSsimY] = cv::mean(errors.ssim)[0];
  score_steadiness(errors, scores);
  if (!gaze.empty()) score_gaze(errors, gaze, frame);
  if (!prediction.empty()) score_prediction(errors, prediction, scores);

  mse_ = {mse_.sum + errors.mse, mse_.count + 1};
  for (std::size_t i = 0; i < means_.size(); ++i) {
    const double value = scores[kMetrics[i].metric];
    if (!std::isnan(value)) means_[i] = {means_[i].sum + value, means_[i].count + 1};
  }
  return frame;
}

void Scorer::score_steadiness(const FrameErrors& errors, Scores& scores) {
  scores[Metric::kFlicker] = mean_change(errors.signed_mean, previous_error_);
  previous_error_ = errors.signed_mean;

  const int side = std::min({kPulseBlockCells, errors.squared.cols, errors.squared.rows});
  const cv::Size blocks = errors.squared.size() / side;
  cv::Mat1f local = averaged_onto(errors.squared({{0, 0}, blocks * side}), blocks);
  cv::log(local + kPulseErrorFloor, local);
  local *= 10 / std::numbers::ln10;
  scores[Metric::kPulse] = mean_change(local, previous_local_decibels_);
  previous_local_decibels_ = local;
}

void Scorer::score_gaze(const FrameErrors& errors, const FrameGaze& gaze, FrameScores& frame) {
  const cv::Size2d sigma = fovea_in_cells(errors.squared.size());
  WeightedSum squared;
  WeightedSum ssim;
  for (const GazePoint& point : gaze) {
    const WeightedSum glance = sum_round(errors.squared, point, sigma);
    squared = {squared.sum + glance.sum, squared.weight + glance.weight};
    const WeightedSum similarity = sum_round(errors.ssim, point, sigma);
    ssim = {ssim.sum + similarity.sum, ssim.weight + similarity.weight};
    const double psnr = decibels(glance.sum / glance.weight);
    frame.glances.push_back(static_cast<float>(psnr));
    ++glance_histogram_.at(std::lround(psnr * kGlanceBinsPerDecibel));
  }
  frame.scores[Metric::kEwpsnr] = decibels(squared.sum / squared.weight);
  frame.scores[Metric::kEwssim] = std::min(ssim.sum / ssim.weight, 1.0);
}

void Scorer::score_prediction(const FrameErrors& errors, const GazeMap& prediction,
                              Scores& scores) const {
  const GazeMap density = with_unit_mean(prediction);
  const cv::Mat1f squared = averaged_onto(errors.squared, density.size());
  const cv::Mat1f ssim = averaged_onto(errors.ssim, density.size());

  // The weight that EWPSNR would give, if gaze fell as predicted.
  const cv::Size2d sigma = fovea_in_cells(density.size());
  cv::Mat1f weight;
  cv::GaussianBlur(density, weight, {}, sigma.width, sigma.height, cv::BORDER_CONSTANT);
  const double total = cv::sum(weight)[0];
  scores[Metric::kPredictedEwpsnr] = decibels(squared.dot(weight) / total);
  scores[Metric::kPredictedEwssim] = std::min(ssim.dot(weight) / total, 1.0);

  const cv::Mat1b inside = predicted_regions(density);
  const double area = 1.0 * cv::countNonZero(inside) / inside.total();
  if (area == 1) return;  // A flat map singles nothing out.
  const cv::Mat1b outside = ~inside;
  scores[Metric::kInsideArea] = area;
  scores[Metric::kPsnrInside] = decibels(cv::mean(squared, inside)[0]);
  scores[Metric::kPsnrOutside] = decibels(cv::mean(squared, outside)[0]);
  scores[Metric::kSsimInside] = std::min(cv::mean(ssim, inside)[0], 1.0);
  scores[Metric::kSsimOutside] = std::min(cv::mean(ssim, outside)[0], 1.0);
}

Scores Scorer::summary() const {
  Scores scores;
  for (std::size_t i = 0; i < means_.size(); ++i) {
    if (means_[i].count > 0) scores[kMetrics[i].metric] = means_[i].sum / means_[i].count;
  }
  if (mse_.count > 0) scores[Metric::kPsnrOfMeanError] = decibels(mse_.sum / mse_.count);

  std::vector<std::int64_t> at_most(glance_histogram_.size());
  std::partial_sum(glance_histogram_.begin(), glance_histogram_.end(), at_most.begin());
  if (at_most.back() > 0) {
    const std::int64_t rank = std::llround(std::ceil(kWorstGlanceShare * at_most.back()));
    const auto bin = std::ranges::lower_bound(at_most, rank) - at_most.begin();
    scores[Metric::kWorstGlances] = bin / kGlanceBinsPerDecibel;
  }
  return scores;
}

}  // namespace fovea
