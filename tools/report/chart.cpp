#include "tools/report/chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "tools/report/html.h"

namespace fovea {
namespace {

// In the SVG's units, which are about a CSS pixel on a phone.
constexpr double kChartWidth = 380;
constexpr double kChartHeight = 250;
constexpr double kPlotLeft = 46;
constexpr double kPlotRight = 366;
constexpr double kPlotTop = 8;
constexpr double kPlotBottom = 208;

constexpr int kChartColours = 7;  ///< Besides grey, in report.css.
constexpr std::size_t kMostMarkers = 12;

class ChartAxis {
 public:
  ChartAxis(double from, double to, bool logarithmic)
      : from_(from), to_(to), logarithmic_(logarithmic) {}

  void include(double value) {
    low_ = std::min(low_, scaled(value));
    high_ = std::max(high_, scaled(value));
  }

  [[nodiscard]] bool can_show(double value) const { return std::isfinite(scaled(value)); }
  [[nodiscard]] bool empty() const { return low_ > high_; }

  /// Call it once all values are included.
  void add_margins() {
    const double margin = high_ - low_ > 1e-9 ? 0.04 * (high_ - low_) : 0.5;
    low_ -= margin;
    high_ += margin;
  }

  [[nodiscard]] double place(double value) const {
    return from_ + (to_ - from_) * (scaled(value) - low_) / (high_ - low_);
  }

  [[nodiscard]] std::vector<double> ticks() const {
    if (!logarithmic_) return round_values(low_, high_);
    std::vector<double> values;
    for (int decade = static_cast<int>(std::floor(low_)); decade <= high_; ++decade) {
      for (const double digit : {1, 2, 5}) {
        const double value = digit * std::pow(10, decade);
        if (scaled(value) >= low_ && scaled(value) <= high_) values.push_back(value);
      }
    }
    return values.size() > 1 ? values : round_values(std::pow(10, low_), std::pow(10, high_));
  }

 private:
  [[nodiscard]] double scaled(double value) const {
    return logarithmic_ ? std::log10(value) : value;
  }

  /// Three to seven multiples of 1, 2 or 5 times a power of ten.
  static std::vector<double> round_values(double low, double high) {
    const double least_step = (high - low) / 7;
    const double power = std::pow(10, std::floor(std::log10(least_step)));
    const double digit = least_step / power;
    const double step = power * (digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
    std::vector<double> values;
    for (auto i = std::llround(std::ceil(low / step)); i * step <= high; ++i)
      values.push_back(i * step);
    return values;
  }

  double from_;
  double to_;
  bool logarithmic_;
  double low_ = HUGE_VAL;
  double high_ = -HUGE_VAL;
};

std::string axes_svg(const ChartAxis& x, const ChartAxis& y, const std::string& x_label) {
  std::string svg;
  for (const double value : x.ticks()) {
    svg += fmt::format(
        R"(<path class="grid" d="M{0:.1f} {1}V{2}"/><text x="{0:.1f}" y="{3}">{4:g}</text>)",
        x.place(value), kPlotTop, kPlotBottom, kPlotBottom + 16, value);
  }
  for (const double value : y.ticks()) {
    svg += fmt::format(
        R"(<path class="grid" d="M{1} {0:.1f}H{2}"/><text class="y" x="{3}" y="{0:.1f}">{4:g}</text>)",
        y.place(value), kPlotLeft, kPlotRight, kPlotLeft - 5, value);
  }
  return svg + fmt::format(R"(<text x="{}" y="{}">{}</text>)", (kPlotLeft + kPlotRight) / 2,
                           kChartHeight - 6, html_escaped(x_label));
}

std::string colour_class(const Series& series) {
  return fmt::format("series-{}", series.colour == 0 ? 0 : (series.colour - 1) % kChartColours + 1);
}

std::string series_svg(const Series& series, const ChartAxis& x, const ChartAxis& y) {
  const bool marked = series.points.size() <= kMostMarkers;
  std::string line;
  std::string markers;
  for (const CurvePoint& point : series.points) {
    line += fmt::format("{:.1f},{:.1f} ", x.place(point.x), y.place(point.y));
    if (!marked) continue;
    markers += fmt::format(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"><title>{}: {:.5g}, {:.5g}</title></circle>)",
        x.place(point.x), y.place(point.y), html_escaped(series.name), point.x, point.y);
  }
  return fmt::format(R"(<g class="{}"><polyline stroke-width="{}" points="{}"/>{}</g>)",
                     colour_class(series), marked ? 2 : 1.2, line, markers);
}

}  // namespace

std::string chart_as_html(const Chart& chart) {
  ChartAxis x(kPlotLeft, kPlotRight, chart.doubling_x);
  ChartAxis y(kPlotBottom, kPlotTop, false);
  std::vector<Series> shown = chart.series;
  for (Series& series : shown) {
    std::erase_if(series.points, [&](const CurvePoint& point) {
      return !x.can_show(point.x) || !y.can_show(point.y);
    });
    for (const CurvePoint& point : series.points) {
      x.include(point.x);
      y.include(point.y);
    }
  }
  if (x.empty()) return "";
  x.add_margins();
  y.add_margins();

  std::string svg = axes_svg(x, y, chart.x_label);
  std::string legend;
  for (const Series& series : shown) {
    svg += series_svg(series, x, y);
    legend +=
        fmt::format(R"(<li class="{}">{}</li>)", colour_class(series), html_escaped(series.name));
  }
  return fmt::format(
      R"(<figure class="chart"><figcaption>{0}</figcaption>)"
      R"(<svg viewBox="0 0 {1} {2}" role="img" aria-label="{0}">{3}</svg><ul class="legend">{4}</ul></figure>)",
      html_escaped(chart.title), kChartWidth, kChartHeight, svg, legend);
}

}  // namespace fovea
