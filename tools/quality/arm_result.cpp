#include "tools/quality/arm_result.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "tools/quality/bd_rate.h"

namespace fovea {
namespace {

std::vector<RateQuality> rate_quality_curve(const Ladder& ladder, Metric metric) {
  const bool similarity = metric_info(metric).scale == MetricScale::kSimilarity;
  std::vector<RateQuality> curve;
  for (const RatePoint& point : ladder.points) {
    const double value = point.scores[metric];
    curve.push_back({point.kbps, similarity ? -10 * std::log10(1 - value) : value});
  }
  return curve;
}

/// What `read` would give for an encode on the ladder whose `judge` is `quality`.
template <typename Reader>
double at_quality(const Ladder& ladder, Metric judge, double quality, const Reader& read) {
  std::vector<CurvePoint> points;
  for (const RatePoint& point : ladder.points) points.push_back({point.scores[judge], read(point)});
  const std::optional<Pchip> curve = Pchip::through(std::move(points));
  const bool reached = curve && quality >= curve->first_x() && quality <= curve->last_x();
  return reached ? (*curve)(quality) : kNoValue;
}

/// Each glance is set against the same viewer's glance at the same frame of the plain encode.
double unluckiest_change(const RatePoint& plain, const Ladder& tested, Metric judge) {
  std::vector<double> changes;
  for (std::size_t i = 0; i < plain.glances.size(); ++i) {
    const double seen = at_quality(tested, judge, plain.scores[judge],
                                   [i](const RatePoint& point) { return point.glances.at(i); });
    if (std::isnan(seen)) return kNoValue;
    changes.push_back(seen - plain.glances[i]);
  }
  if (changes.empty()) return kNoValue;
  std::ranges::sort(changes);
  const double place = kWorstGlanceShare * (changes.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(changes[below], changes[std::min(below + 1, changes.size() - 1)], place - below);
}

}  // namespace

const RatePoint& reference_point(const Ladder& ladder) {
  return ladder.points.at((ladder.points.size() - 1) / 2);
}

double ladder_bd_rate(const Ladder& plain, const Ladder& tested, Metric metric) {
  return bd_rate(rate_quality_curve(plain, metric), rate_quality_curve(tested, metric))
      .value_or(kNoValue);
}

ArmResult compare_ladders(const Ladder& plain, const Ladder& tested, Metric judge) {
  const RatePoint& base = reference_point(plain);
  const RatePoint& same_crf = reference_point(tested);
  const auto at_equal_quality = [&](Metric metric) {
    return at_quality(tested, judge, base.scores[judge],
                      [metric](const RatePoint& point) { return point.scores[metric]; });
  };
  // "0 - x" is never the negative zero that "-x" would print as "-0.0%".
  return {.saving = 0 - ladder_bd_rate(plain, tested, judge),
          .whole_saving = 0 - ladder_bd_rate(plain, tested, Metric::kPsnrY),
          .whole_db = at_equal_quality(Metric::kPsnrY) - base.scores[Metric::kPsnrY],
          .glance_db = unluckiest_change(base, tested, judge),
          .flicker = 100 * (at_equal_quality(Metric::kFlicker) / base.scores[Metric::kFlicker] - 1),
          .pulse_db = at_equal_quality(Metric::kPulse) - base.scores[Metric::kPulse],
          .crf_db = same_crf.scores[judge] - base.scores[judge],
          .crf_saving = 100 * (1 - same_crf.kbps / base.kbps)};
}

Table arm_result_table(std::initializer_list<std::string> labels) {
  Table table;
  for (const std::string& label : labels) table.columns.push_back({label});
  for (const ResultField& field : kResultFields) {
    table.columns.push_back({std::string(field.key), std::string(field.format)});
  }
  return table;
}

void add_arm_result(Table& table, std::vector<Table::Cell> labels, const ArmResult& result) {
  for (const ResultField& field : kResultFields) labels.emplace_back(result.*field.member);
  table.rows.push_back(std::move(labels));
}

std::vector<std::string> arm_result_legend() {
  std::vector<std::string> lines;
  for (const ResultField& field : kResultFields)
    lines.push_back(fmt::format("{}: {}", field.key, field.meaning));
  return lines;
}

Table rate_point_table(std::span<const Ladder> ladders) {
  Table table{.columns = {{"arm"}, {"crf", "{:g}"}, {"kbps", "{:.1f}"}}};
  const std::vector<MetricInfo> metrics = measured_metrics(ladders.front().points.front().scores);
  for (const MetricInfo& info : metrics)
    table.columns.push_back({std::string(info.key), std::string(number_format(info))});
  for (const Ladder& ladder : ladders) {
    for (const RatePoint& point : ladder.points) {
      auto& row =
          table.rows.emplace_back(std::vector<Table::Cell>{ladder.arm.name, point.crf, point.kbps});
      for (const MetricInfo& info : metrics) row.emplace_back(point.scores[info.metric]);
    }
  }
  return table;
}

std::string saving_in_words(double saving) {
  return fmt::format("needs {:.1f}% {} bits than plain x265", std::abs(saving),
                     saving >= 0 ? "fewer" : "more");
}

std::string whole_picture_cost_in_words(const ArmResult& result) {
  if (!std::isnan(result.whole_db)) {
    return fmt::format(", at a change of {:+.1f} dB in whole-picture PSNR", result.whole_db);
  }
  if (std::isnan(result.whole_saving)) return "; the ladder is too short to show what that costs";
  return "; for the same whole-picture PSNR it " + saving_in_words(result.whole_saving);
}

}  // namespace fovea
