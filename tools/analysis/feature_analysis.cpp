#include "tools/analysis/feature_analysis.h"

#include <fmt/core.h>

#include <opencv2/imgproc.hpp>

#include "tools/analysis/histogram_tests.h"

namespace fovea {
namespace {

constexpr int kPanelWidth = 330;
constexpr int kPanelHeight = 220;
/// The colours of a map in two dimensions span this many powers of ten below its peak.
constexpr double kPlottedDecades = 3;

/// The baseline's end lies at `anchor` for `alignment` 1, its start for 0.
void put_plot_label(cv::Mat3b& panel, const std::string& text, cv::Point anchor, double alignment) {
  constexpr double kScale = 0.4;
  const int width = cv::getTextSize(text, cv::FONT_HERSHEY_SIMPLEX, kScale, 1, nullptr).width;
  cv::putText(panel, text, anchor - cv::Point(cvRound(alignment * width), 0),
              cv::FONT_HERSHEY_SIMPLEX, kScale, cv::Scalar::all(0), 1, cv::LINE_AA);
}

void draw_bars(const cv::Mat1f& densities, double peak, cv::Mat3b& area) {
  for (int x = 0; x < area.cols; ++x) {
    const int height = cvRound(densities(0, x * densities.cols / area.cols) / peak * area.rows);
    area.col(x).rowRange(area.rows - height, area.rows).setTo(cv::Scalar(40, 90, 160));
  }
}

void draw_colors(const cv::Mat1f& densities, double peak, cv::Mat3b& area) {
  cv::Mat1f spread;
  cv::resize(densities, spread, area.size(), 0, 0, cv::INTER_NEAREST);
  cv::flip(spread, spread, 0);
  cv::Mat logarithm;
  cv::log(cv::Mat(spread / peak + 1e-9), logarithm);
  logarithm.convertTo(logarithm, CV_8U, 255 / (kPlottedDecades * std::log(10)), 255);
  cv::Mat colors;
  cv::applyColorMap(logarithm, colors, cv::COLORMAP_VIRIDIS);
  cv::cvtColor(colors, colors, cv::COLOR_BGR2RGB);
  colors.copyTo(area, spread > 0);
}

void draw_panel(const density::Feature& feature, double radius, const cv::Mat1f& densities,
                cv::Mat3b panel) {
  const cv::Rect area(56, 26, kPanelWidth - 70, kPanelHeight - 52);
  const bool chroma = feature.channel == density::Channel::kChroma;
  const double peak = cv::norm(densities, cv::NORM_INF);
  cv::Mat3b plot = panel(area);
  (chroma ? draw_colors : draw_bars)(densities, peak, plot);
  cv::rectangle(panel, area, cv::Scalar::all(128));

  const auto end_of = [](int bins) { return fmt::format("{:.2f}", bins / density::kBinsPerUnit); };
  const std::string scale = chroma ? fmt::format(", log scale to {:.2g}", peak) : "";
  put_plot_label(panel, fmt::format("{}, {} deg{}", feature.name, radius, scale), {area.x, 19}, 0);
  put_plot_label(panel, chroma ? end_of(densities.rows) : fmt::format("{:.3f}", peak),
                 area.tl() + cv::Point(-4, 10), 1);
  const int below = area.br().y + 15;
  put_plot_label(panel, "0", {area.x - 4, below}, 1);
  put_plot_label(panel, end_of(densities.cols), {area.br().x, below}, 1);
  put_plot_label(panel, chroma ? "Cb" : "value", {area.x + area.width / 2, below}, 0.5);
  put_plot_label(panel, chroma ? "Cr" : "density", {area.x - 4, area.y + area.height / 2}, 1);
}

}  // namespace

Table kolmogorov_smirnov_table(const density::FeatureHistograms& histograms, std::uint32_t seed) {
  Table table{{{"feature"},
               {"radius_degrees", "{:.1f}"},
               {"statistic", "{:.4f}"},
               {"p", "{:.2g}"},
               {"p_same", "{:.2g}"},
               {"p_random", "{:.2g}"},
               {"p_random_t_test", "{:.2g}"}}};
  std::mt19937 random(seed);
  for (std::size_t f = 0; f < histograms.size(); ++f) {
    if (density::kFeatures[f].channel == density::Channel::kChroma) continue;
    for (int r = 0; r < density::kRadii; ++r) {
      const auto& [gaze, reference, control] = histograms[f][r];
      const TestResult result = simulated_kolmogorov_smirnov_test(gaze, reference, random);
      table.rows.push_back({std::string(density::kFeatures[f].name), density::kRadiusDegrees[r],
                            result.statistic, result.p,
                            simulated_kolmogorov_smirnov_test(gaze, gaze, random).p,
                            simulated_kolmogorov_smirnov_test(control, reference, random).p,
                            simulated_t_test(control, reference, random).p});
    }
  }
  return table;
}

Table homogeneity_table(const density::FeatureHistograms& histograms) {
  Table table{{{"feature"},
               {"radius_degrees", "{:.1f}"},
               {"bins_merged", "{:.0f}"},
               {"statistic", "{:.3g}"},
               {"df", "{:.0f}"},
               {"p", "{:.2g}"},
               {"statistic_random", "{:.3g}"},
               {"df_random", "{:.0f}"},
               {"p_random", "{:.2g}"}}};
  for (std::size_t f = 0; f < histograms.size(); ++f) {
    for (int r = 0; r < density::kRadii; ++r) {
      const auto& [gaze, reference, control] = histograms[f][r];
      const auto [test, merged] = homogeneity_test(gaze, reference);
      const TestResult at_random = homogeneity_test(control, reference).test;
      table.rows.push_back({std::string(density::kFeatures[f].name), density::kRadiusDegrees[r],
                            static_cast<double>(merged), test.statistic, test.degrees_of_freedom,
                            test.p, at_random.statistic, at_random.degrees_of_freedom,
                            at_random.p});
    }
  }
  return table;
}

cv::Mat3b plot_feature_densities(const density::FeatureHistograms& histograms) {
  const int features = static_cast<int>(histograms.size());
  cv::Mat3b plot(features * kPanelHeight, density::kRadii * kPanelWidth, cv::Vec3b::all(255));
  for (int f = 0; f < features; ++f) {
    for (int r = 0; r < density::kRadii; ++r) {
      draw_panel(density::kFeatures[f], density::kRadiusDegrees[r],
                 density::feature_density(histograms[f][r]),
                 plot(cv::Rect(r * kPanelWidth, f * kPanelHeight, kPanelWidth, kPanelHeight)));
    }
  }
  return plot;
}

}  // namespace fovea
