#pragma once

#include <array>
#include <cmath>
#include <limits>
#include <string_view>
#include <vector>

namespace fovea {

inline constexpr double kNoValue = std::numeric_limits<double>::quiet_NaN();

/// docs/measuring.md defines each.
enum class Metric {
  kPsnrY,
  kPsnrU,
  kPsnrV,
  kPsnrOfMeanError,
  kSsimY,
  kFlicker,
  kPulse,
  kEwpsnr,
  kEwssim,
  kWorstGlances,
  kPredictedEwpsnr,
  kPredictedEwssim,
  kPsnrInside,
  kPsnrOutside,
  kSsimInside,
  kSsimOutside,
  kInsideArea,
};

/// What tells a metric where to look.
enum class Weighting { kWholePicture, kRecordedGaze, kPrediction };

/// The scale on which a metric's rate-quality curve is drawn.
enum class MetricScale { kDecibels, kSimilarity, kNotAQuality };

struct MetricInfo {
  Metric metric;
  std::string_view key;  ///< In JSON and CSV.
  std::string_view label;
  Weighting weighting;
  MetricScale scale;
};

// clang-format off
inline constexpr MetricInfo kMetrics[] = {
    {Metric::kPsnrY, "psnr_y", "PSNR (dB)", Weighting::kWholePicture, MetricScale::kDecibels},
    {Metric::kPsnrU, "psnr_u", "PSNR of U (dB)", Weighting::kWholePicture, MetricScale::kDecibels},
    {Metric::kPsnrV, "psnr_v", "PSNR of V (dB)", Weighting::kWholePicture, MetricScale::kDecibels},
    {Metric::kPsnrOfMeanError, "psnr_y_of_mean_error", "PSNR of the mean error (dB)",
     Weighting::kWholePicture, MetricScale::kDecibels},
    {Metric::kSsimY, "ssim_y", "SSIM", Weighting::kWholePicture, MetricScale::kSimilarity},
    {Metric::kFlicker, "flicker", "flicker (levels)",
     Weighting::kWholePicture, MetricScale::kNotAQuality},
    {Metric::kPulse, "pulse_db", "pulse (dB)", Weighting::kWholePicture, MetricScale::kNotAQuality},
    {Metric::kEwpsnr, "ewpsnr", "EWPSNR (dB)", Weighting::kRecordedGaze, MetricScale::kDecibels},
    {Metric::kEwssim, "ewssim", "EWSSIM", Weighting::kRecordedGaze, MetricScale::kSimilarity},
    {Metric::kWorstGlances, "worst_glances_psnr", "worst 5% of glances (dB)",
     Weighting::kRecordedGaze, MetricScale::kDecibels},
    {Metric::kPredictedEwpsnr, "predicted_ewpsnr", "PSNR weighted by the prediction (dB)",
     Weighting::kPrediction, MetricScale::kDecibels},
    {Metric::kPredictedEwssim, "predicted_ewssim", "SSIM weighted by the prediction",
     Weighting::kPrediction, MetricScale::kSimilarity},
    {Metric::kPsnrInside, "predicted_inside_psnr", "PSNR inside the predicted regions (dB)",
     Weighting::kPrediction, MetricScale::kDecibels},
    {Metric::kPsnrOutside, "predicted_outside_psnr", "PSNR outside the predicted regions (dB)",
     Weighting::kPrediction, MetricScale::kDecibels},
    {Metric::kSsimInside, "predicted_inside_ssim", "SSIM inside the predicted regions",
     Weighting::kPrediction, MetricScale::kSimilarity},
    {Metric::kSsimOutside, "predicted_outside_ssim", "SSIM outside the predicted regions",
     Weighting::kPrediction, MetricScale::kSimilarity},
    {Metric::kInsideArea, "predicted_inside_area", "share of the picture in those regions",
     Weighting::kPrediction, MetricScale::kNotAQuality},
};
// clang-format on

constexpr const MetricInfo& metric_info(Metric metric) {
  return kMetrics[static_cast<std::size_t>(metric)];
}

inline constexpr std::string_view kPredictionCaveat =
    "Figures weighted by fovea's own prediction are not independent evidence: they hold only as "
    "far as people do look there.";

/// A value for each metric; kNoValue where it was not measured.
class Scores {
 public:
  Scores() { values_.fill(kNoValue); }
  double& operator[](Metric metric) { return values_[static_cast<std::size_t>(metric)]; }
  double operator[](Metric metric) const { return values_[static_cast<std::size_t>(metric)]; }

 private:
  std::array<double, std::size(kMetrics)> values_;
};

/// The metrics that have a value.
inline std::vector<MetricInfo> measured_metrics(const Scores& scores) {
  std::vector<MetricInfo> measured;
  for (const MetricInfo& info : kMetrics) {
    if (!std::isnan(scores[info.metric])) measured.push_back(info);
  }
  return measured;
}

/// How people are shown the metric's values, in fmt's syntax.
constexpr std::string_view number_format(const MetricInfo& info) {
  return info.scale == MetricScale::kDecibels ? "{:.2f}" : "{:.4f}";
}

}  // namespace fovea
