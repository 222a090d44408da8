#include "tools/report/reports.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tools/report/equal_rate.h"
#include "tools/temporary_folder.h"

namespace fovea {
namespace {

Chart rate_chart(std::string title, std::span<const Ladder> ladders, Metric metric) {
  Chart chart{.title = std::move(title), .x_label = "kbit/s", .doubling_x = true};
  for (const Ladder& ladder : ladders) {
    Series series{.name = ladder.arm.name, .colour = static_cast<int>(chart.series.size())};
    for (const RatePoint& point : ladder.points)
      series.points.push_back({point.kbps, point.scores[metric]});
    chart.series.push_back(std::move(series));
  }
  return chart;
}

void add_result_table(ReportPage& page, const Table& results, const Ladder& plain) {
  page.table(results);
  std::vector<std::string> legend = arm_result_legend();
  legend.push_back(
      fmt::format("Equal quality is that of plain x265 at CRF {:g}, where people look.",
                  reference_point(plain).crf));
  page.list(legend);
}

std::string encoding_in_words(const Ladder& plain, const Ladder& foveated) {
  std::vector<double> crfs;
  for (const RatePoint& point : plain.points) crfs.push_back(point.crf);
  return fmt::format("Encoded at CRF {}, with the preset {} for plain x265 and {} for foveation.",
                     fmt::join(crfs, ", "), plain.arm.settings.preset,
                     foveated.arm.settings.preset);
}

void add_viewer_curve(ReportPage& page, const TrialSummary& summary) {
  if (summary.viewer_curve.empty()) return;
  page.heading("How many viewers does it take?");
  Chart chart{.title = "Mean saving (%)",
              .x_label = "viewers whose gaze made the maps",
              .series = {{"offline", summary.viewer_curve, 3}},
              .doubling_x = true};
  if (!summary.worth.empty()) {
    page.paragraph(summary.worth);
    chart.series.push_back({"predicted",
                            {{summary.viewer_curve.front().x, summary.main_saving},
                             {summary.viewer_curve.back().x, summary.main_saving}},
                            2});
  }
  page.charts({&chart, 1});
  page.table(summary.viewers);
}

/// The clip is cut again: a trial keeps its encodes but not their large sources.
void add_clip_pictures(ReportPage& page, const ClipTrial& trial, std::size_t arm,
                       const TrialSettings& settings, EncodeBench& bench) {
  const TemporaryFolder folder;
  const PreparedTrial prepared(trial.entry, settings, folder.path(), bench);
  const Ladder foveated{prepared.arms[arm].ladder.arm, trial.arms[arm].ladder.points};
  add_equal_rate_section(page, bench, prepared.clip, trial.plain, foveated, Metric::kEwpsnr);
}

}  // namespace

std::string comparison_report(const SampledVideo& video, const Comparison& comparison,
                              EncodeBench& bench) {
  const Ladder& plain = comparison.ladders.front();
  const Ladder& best = comparison.ladders[comparison.best];
  ReportPage page("fovea against plain x265: " + video.clip.name, comparison.verdict);
  page.paragraph(fmt::format("Measured on {} at {}x{}. {} {}", video.description,
                             video.clip.format.width, video.clip.format.height,
                             encoding_in_words(plain, best), kPredictionCaveat));
  if (!video.gaze_summary.empty()) page.paragraph("Judged by recorded " + video.gaze_summary + ".");
  add_result_table(page, comparison.results, plain);

  page.heading("Rate and quality");
  std::vector<Chart> charts;
  for (const Metric metric : {comparison.judge, Metric::kPsnrY, Metric::kSsimY, Metric::kPsnrInside,
                              Metric::kPsnrOutside, Metric::kFlicker}) {
    charts.push_back(
        rate_chart(std::string(metric_info(metric).label), comparison.ladders, metric));
  }
  page.charts(charts);

  page.heading("At equal bitrate");
  add_equal_rate_section(page, bench, video.clip, plain, best, comparison.judge);

  page.heading("BD-rate on each metric");
  page.paragraph("The change in bitrate at equal quality. Below zero, foveation needs fewer bits.");
  page.table(comparison.bd_rates);
  page.list(comparison.notes);
  page.heading("Every encode");
  page.table(rate_point_table(comparison.ladders));
  return page.html();
}

std::string trial_report(const std::string& corpus, std::span<const ClipTrial> trials,
                         const TrialSummary& summary, const TrialSettings& settings,
                         EncodeBench& bench) {
  const std::size_t arm = summary.main_arm;
  ReportPage page("fovea against plain x265: the corpus " + corpus, summary.verdict);
  page.paragraph(
      fmt::format("Clips are cut to {:g} s, {} rows and {:g} frames a second at most. {} "
                  "Even-numbered viewers judge every arm, "
                  "by EWPSNR; offline maps come from the odd-numbered ones.",
                  settings.cut.seconds, settings.cut.rows, settings.cut.fps,
                  encoding_in_words(trials[0].plain, trials[0].arms[arm].ladder)));
  page.heading("Means over the clips");
  page.table(summary.savings);
  add_result_table(page, summary.means, trials[0].plain);
  if (!summary.pairs.rows.empty()) {
    page.heading("Paired tests");
    page.paragraph("The difference in saving, in points, with the two-sided p of a paired t-test.");
    page.table(summary.pairs);
  }
  add_viewer_curve(page, summary);

  page.heading("Rate and quality");
  std::vector<Chart> charts;
  std::vector<const ClipTrial*> ranked;
  for (const ClipTrial& trial : trials) {
    std::vector<Ladder> ladders = {trial.plain};
    for (const TrialArm& other : trial.arms) {
      if (!other.on_viewer_curve_only) ladders.push_back(other.ladder);
    }
    charts.push_back(rate_chart(trial.entry.name + ": EWPSNR (dB)", ladders, Metric::kEwpsnr));
    if (std::isfinite(trial.arms[arm].result.saving)) ranked.push_back(&trial);
  }
  page.charts(charts);

  std::ranges::stable_sort(
      ranked, {}, [arm](const ClipTrial* trial) { return trial->arms[arm].result.saving; });
  if (ranked.size() > 1) {
    const ClipTrial& median = *ranked[ranked.size() / 2];
    page.heading("At equal bitrate: " + median.entry.name + ", the clip with the median saving");
    add_clip_pictures(page, median, arm, settings, bench);
  }
  if (!ranked.empty()) {
    page.heading("At equal bitrate: " + ranked[0]->entry.name + ", the clip that saves least");
    add_clip_pictures(page, *ranked[0], arm, settings, bench);
  }
  page.heading("Each clip");
  page.table(summary.clips);
  return page.html();
}

}  // namespace fovea
