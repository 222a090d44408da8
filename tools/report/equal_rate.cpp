#include "tools/report/equal_rate.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "tools/report/stills.h"

namespace fovea {
namespace {

constexpr double kRateTolerance = 0.01;
constexpr int kMostRateSearchSteps = 3;
constexpr double kHighestCrf = 51;

RatePoint plain_at_rate(EncodeBench& bench, const TestClip& clip, const Ladder& plain,
                        double kbps) {
  const auto miss = [kbps](const RatePoint& point) {
    return std::abs(std::log(point.kbps / kbps));
  };
  // The logarithm of the rate falls almost linearly with the CRF.
  const RatePoint& first = plain.points.front();
  const RatePoint& last = plain.points.back();
  const double crf_per_log_rate = (last.crf - first.crf) / std::log(last.kbps / first.kbps);
  RatePoint best = *std::ranges::min_element(plain.points, {}, miss);
  for (int step = 0; step < kMostRateSearchSteps && miss(best) > kRateTolerance; ++step) {
    const double crf = best.crf + crf_per_log_rate * std::log(kbps / best.kbps);
    if (!std::isfinite(crf)) break;
    RatePoint tried =
        bench.point(clip, plain.arm, std::clamp(std::round(100 * crf) / 100, 0.0, kHighestCrf));
    if (miss(tried) >= miss(best)) break;
    best = std::move(tried);
  }
  return best;
}

Chart chart_over_time(Metric metric, const RatePoint& plain, const RatePoint& foveated,
                      double fps) {
  Chart chart{.title = std::string(metric_info(metric).label),
              .x_label = "seconds",
              .series = {{"plain"}, {.name = "foveated", .colour = 1}}};
  for (std::size_t frame = 0; frame < plain.frames.size(); ++frame) {
    chart.series[0].points.push_back({frame / fps, plain.frames[frame][metric]});
    chart.series[1].points.push_back({frame / fps, foveated.frames[frame][metric]});
  }
  return chart;
}

}  // namespace

void add_equal_rate_section(ReportPage& page, EncodeBench& bench, const TestClip& clip,
                            const Ladder& plain_ladder, const Ladder& foveated_ladder,
                            Metric judge) {
  const RatePoint& foveated = foveated_ladder.points.at(foveated_ladder.points.size() / 2);
  const RatePoint plain = plain_at_rate(bench, clip, plain_ladder, foveated.kbps);
  page.paragraph(
      fmt::format("Plain x265 at CRF {:.4g} takes {:.1f} kbit/s. Foveated ({}) at CRF {:.4g} takes "
                  "{:.1f} kbit/s.",
                  plain.crf, plain.kbps, foveated_ladder.arm.name, foveated.crf, foveated.kbps));
  std::vector<Chart> charts;
  for (const Metric metric : {judge, Metric::kPsnrY, Metric::kPulse}) {
    charts.push_back(chart_over_time(metric, plain, foveated, clip.format.fps));
  }
  page.charts(charts);

  const auto gain = [&](std::size_t frame, Metric metric) {
    return foveated.frames[frame][metric] - plain.frames[frame][metric];
  };
  std::vector<std::size_t> ranked;
  for (std::size_t frame = 0; frame < plain.frames.size(); ++frame) {
    if (std::isfinite(gain(frame, judge))) ranked.push_back(frame);
  }
  std::ranges::stable_sort(ranked, {}, [&](std::size_t frame) { return gain(frame, judge); });
  const std::vector<std::size_t> shown = {ranked.at(ranked.size() / 2), ranked.front(),
                                          ranked.back()};
  const char* const titles[] = {"A typical frame", "The worst frame for foveation",
                                "The best frame for foveation"};
  std::vector<Still> stills =
      make_stills(clip, plain.file, foveated.file, foveated_ladder.arm.settings, shown, bench);
  for (std::size_t i = 0; i < stills.size(); ++i) {
    stills[i].title = titles[i];
    stills[i].caption = fmt::format(
        "Frame {}, foveated against plain: {:+.1f} dB where {}, {:+.1f} dB over the whole picture.",
        shown[i], gain(shown[i], judge),
        judge == Metric::kEwpsnr ? "viewers looked" : "gaze is predicted",
        gain(shown[i], Metric::kPsnrY));
    page.wipe(stills[i]);
  }
}

}  // namespace fovea
