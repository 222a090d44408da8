#include "tools/quality/trial_summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "tools/statistics.h"

namespace fovea {
namespace {

using Trials = std::span<const ClipTrial>;

const std::string& arm_name(Trials trials, std::size_t arm) {
  return trials.front().arms[arm].ladder.arm.name;
}

std::vector<double> clip_values(Trials trials, std::size_t arm,
                                double ArmResult::*member = &ArmResult::saving) {
  std::vector<double> values;
  for (const ClipTrial& trial : trials) {
    const double value = trial.arms[arm].result.*member;
    if (std::isfinite(value)) values.push_back(value);
  }
  return values;
}

ArmResult mean_result(Trials trials, std::size_t arm) {
  ArmResult average;
  for (const ResultField& field : kResultFields) {
    average.*field.member = mean(clip_values(trials, arm, field.member));
  }
  return average;
}

/// `cells`, and then the values' count, mean and interval, and the p of a t-test against zero.
std::vector<Table::Cell> with_estimate(std::vector<Table::Cell> cells,
                                       const std::vector<double>& values) {
  const Interval interval = confidence_interval(values);
  cells.insert(cells.end(), {1.0 * values.size(), mean(values), interval.low, interval.high,
                             one_sample_t_test(values, 0).p});
  return cells;
}

std::vector<Table::Column> estimate_columns(std::vector<Table::Column> columns,
                                            const std::string& name, const std::string& format) {
  columns.insert(columns.end(), {{"clips", "{:.0f}"},
                                 {name, format},
                                 {"ci95_low", format},
                                 {"ci95_high", format},
                                 {"p", "{:.2g}"}});
  return columns;
}

Table paired_tests(Trials trials, std::span<const std::size_t> arms) {
  Table table{.columns = estimate_columns({{"arm"}, {"against"}}, "more_saving", "{:+.1f}")};
  for (const std::size_t first : arms) {
    for (const std::size_t second : arms) {
      if (second >= first) break;
      std::vector<double> differences;
      for (const ClipTrial& trial : trials) {
        const double difference =
            trial.arms[first].result.saving - trial.arms[second].result.saving;
        if (std::isfinite(difference)) differences.push_back(difference);
      }
      table.rows.push_back(
          with_estimate({arm_name(trials, first), arm_name(trials, second)}, differences));
    }
  }
  return table;
}

/// The offline arms by their mean number of guides. Arms with as many are the same encodes.
std::map<double, std::size_t> offline_arms_by_guides(Trials trials) {
  std::map<double, std::size_t> arms;
  for (std::size_t arm = 0; arm < trials.front().arms.size(); ++arm) {
    double guides = 0;
    for (const ClipTrial& trial : trials) guides += trial.arms[arm].guides;
    if (guides > 0 && !clip_values(trials, arm).empty()) arms[guides / trials.size()] = arm;
  }
  return arms;
}

std::string worth_in_words(std::span<const CurvePoint> curve, double saving, double viewers) {
  if (std::isfinite(viewers)) return fmt::format("Prediction is worth {:.1f} viewers.", viewers);
  const bool below = saving < curve.front().y;
  const double end = below ? curve.front().x : curve.back().x;
  return fmt::format("Prediction is worth {} than {:.3g} viewer{}.", below ? "less" : "more", end,
                     end == 1 ? "" : "s");
}

std::string trial_verdict(Trials trials, std::size_t arm) {
  const std::vector<double> savings = clip_values(trials, arm);
  if (savings.empty()) return fmt::format("No verdict: {}.", kNoOverlapMessage);
  const Interval interval = confidence_interval(savings);
  return fmt::format(
      "Over {} clip{}, {} foveation {}{} for the same quality where other viewers looked{}.",
      savings.size(), savings.size() == 1 ? "" : "s", arm_name(trials, arm),
      saving_in_words(mean(savings)),
      savings.size() == 1 ? ""
                          : fmt::format(" (95% interval of the saving: {:.1f}% to {:.1f}%)",
                                        interval.low, interval.high),
      whole_picture_cost_in_words(mean_result(trials, arm)));
}

}  // namespace

double viewers_for_saving(std::span<const CurvePoint> curve, double saving) {
  const auto reached =
      std::ranges::find_if(curve, [&](const CurvePoint& point) { return point.y >= saving; });
  if (reached == curve.end()) return kNoValue;
  if (reached == curve.begin()) return reached->y == saving ? reached->x : kNoValue;
  const CurvePoint& before = reached[-1];
  return before.x * std::pow(reached->x / before.x, (saving - before.y) / (reached->y - before.y));
}

TrialSummary::TrialSummary(std::span<const ClipTrial> trials)
    : clips(arm_result_table({"clip", "arm"})),
      means(arm_result_table({"arm"})),
      savings{.columns = estimate_columns({{"arm"}}, "saving", "{:.1f}%")},
      viewers{.columns = estimate_columns({{"viewers", "{:.3g}"}}, "saving", "{:.1f}%")} {
  for (const ClipTrial& trial : trials) {
    for (const TrialArm& arm : trial.arms)
      add_arm_result(clips, {trial.entry.name, arm.ladder.arm.name}, arm.result);
  }

  savings.columns.push_back({"least_saving", "{:.1f}%"});
  std::vector<std::size_t> compared;
  for (std::size_t arm = 0; arm < trials.front().arms.size(); ++arm) {
    add_arm_result(means, {arm_name(trials, arm)}, mean_result(trials, arm));
    if (trials.front().arms[arm].on_viewer_curve_only) continue;
    if (compared.empty() || arm_name(trials, arm) == kPredictedArm) main_arm = arm;
    compared.push_back(arm);
    const std::vector<double> values = clip_values(trials, arm);
    savings.rows.push_back(with_estimate({arm_name(trials, arm)}, values));
    savings.rows.back().emplace_back(values.empty() ? kNoValue : std::ranges::min(values));
  }
  pairs = paired_tests(trials, compared);
  main_saving = mean(clip_values(trials, main_arm));
  verdict = trial_verdict(trials, main_arm);

  if (std::ranges::none_of(trials.front().arms, &TrialArm::on_viewer_curve_only)) return;
  for (const auto& [guides, arm] : offline_arms_by_guides(trials)) {
    viewers.rows.push_back(with_estimate({guides}, clip_values(trials, arm)));
    viewer_curve.push_back({guides, mean(clip_values(trials, arm))});
  }
  if (arm_name(trials, main_arm) != kPredictedArm || viewer_curve.empty() ||
      std::isnan(main_saving))
    return;
  worth_viewers = viewers_for_saving(viewer_curve, main_saving);
  worth = worth_in_words(viewer_curve, main_saving, worth_viewers);
}

}  // namespace fovea
