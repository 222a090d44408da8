#include "tools/quality/comparison.h"

#include <fmt/core.h>

#include <cmath>
#include <utility>

namespace fovea {

Comparison::Comparison(std::vector<Ladder> all_ladders)
    : ladders(std::move(all_ladders)),
      results(arm_result_table({"arm"})),
      bd_rates{.columns = {{"metric"}}} {
  const Ladder& plain = ladders.front();
  const Scores& measured = plain.points.front().scores;
  const bool watched = !std::isnan(measured[Metric::kEwpsnr]);
  judge = watched ? Metric::kEwpsnr : Metric::kPredictedEwpsnr;

  ArmResult best_result;
  for (std::size_t i = 1; i < ladders.size(); ++i) {
    const ArmResult result = compare_ladders(plain, ladders[i], judge);
    add_arm_result(results, {ladders[i].arm.name}, result);
    bd_rates.columns.push_back({ladders[i].arm.name, "{:+.1f}%"});
    if (std::isnan(best_result.saving) || result.saving > best_result.saving) {
      best = i;
      best_result = result;
    }
  }

  for (const MetricInfo& info : measured_metrics(measured)) {
    if (info.scale == MetricScale::kNotAQuality) continue;
    auto& row = bd_rates.rows.emplace_back(1, std::string(info.key));
    for (const Ladder& ladder : std::span(ladders).subspan(1)) {
      const double change = ladder_bd_rate(plain, ladder, info.metric);
      row.emplace_back(change);
      if (std::isnan(change))
        notes.push_back(fmt::format("{}, {}: {}", ladder.arm.name, info.key, kNoOverlapMessage));
    }
  }

  verdict =
      std::isnan(best_result.saving)
          ? fmt::format("No verdict: {}.", kNoOverlapMessage)
          : fmt::format(
                "Foveation ({}{}) {} for the same quality where {}{}.", ladders[best].arm.name,
                ladders.size() > 2 ? fmt::format(", the best of {}", ladders.size() - 1) : "",
                saving_in_words(best_result.saving),
                watched ? "the recorded viewers looked" : "fovea itself predicts that people look",
                whole_picture_cost_in_words(best_result));
}

}  // namespace fovea
