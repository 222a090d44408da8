#include "tools/validation/score_tables.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "predictor/gaze/eye_movement.h"
#include "tools/statistics.h"

namespace fovea {
namespace {

std::vector<double> known_values(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  return values;
}

std::vector<double> by_frame(const PredictorScores& scores, std::size_t metric) {
  std::vector<double> values;
  values.reserve(scores.frames.size());
  for (const SaliencyScores& frame : scores.frames) values.push_back(frame[metric]);
  return values;
}

double clip_mean(const PredictorScores& scores, std::size_t metric) {
  return mean(known_values(by_frame(scores, metric)));
}

/// The thesis's score for every frame of every clip.
std::vector<double> pooled_frames(const Validation& validation, std::size_t predictor) {
  std::vector<double> pooled;
  for (const ClipScores& clip : validation.clips) {
    const std::vector<double> frames = by_frame(clip.predictors[predictor], kTimesChance);
    pooled.insert(pooled.end(), frames.begin(), frames.end());
  }
  return pooled;
}

/// Over the frames that have a human score, which needs two viewers.
double correlation_with_humans(const std::vector<double>& frames,
                               const std::vector<double>& human_frames) {
  std::vector<double> shared;
  for (std::size_t i = 0; i < frames.size(); ++i) {
    if (!std::isnan(human_frames[i])) shared.push_back(frames[i]);
  }
  return correlation(shared, known_values(human_frames));
}

Table with_metric_columns(std::vector<Table::Column> columns) {
  for (const std::string_view name : kSaliencyMetricNames) columns.push_back({std::string(name)});
  return {columns};
}

const std::vector<PredictorScores>& listed_predictors(const Validation& validation) {
  return validation.clips.front().predictors;
}

}  // namespace

Table metrics_table(const Validation& validation) {
  Table table = with_metric_columns({{"predictor"}});
  for (std::size_t p = 0; p < listed_predictors(validation).size(); ++p) {
    std::vector<Table::Cell> row = {listed_predictors(validation)[p].name};
    for (std::size_t metric = 0; metric < kSaliencyMetricNames.size(); ++metric) {
      std::vector<double> clip_means;
      clip_means.reserve(validation.clips.size());
      for (const ClipScores& clip : validation.clips) {
        clip_means.push_back(clip_mean(clip.predictors[p], metric));
      }
      row.emplace_back(mean(known_values(clip_means)));
    }
    table.rows.push_back(row);
  }
  return table;
}

Table clips_table(const Validation& validation) {
  Table table = with_metric_columns({{"clip"}, {"predictor"}});
  for (const ClipScores& clip : validation.clips) {
    for (const PredictorScores& scores : clip.predictors) {
      std::vector<Table::Cell> row = {clip.name, scores.name};
      for (std::size_t metric = 0; metric < kSaliencyMetricNames.size(); ++metric) {
        row.emplace_back(clip_mean(scores, metric));
      }
      table.rows.push_back(row);
    }
  }
  return table;
}

Table thesis_table(const Validation& validation) {
  Table table{{{"predictor"},
               {"times_chance", "{:.2f}"},
               {"below_chance"},
               {"t_chance", "{:.1f}"},
               {"df_chance", "{:.0f}"},
               {"p_chance", "{:.2g}"},
               {"t_human", "{:.1f}"},
               {"df_human", "{:.0f}"},
               {"p_human", "{:.2g}"},
               {"r_human", "{:.2f}"},
               {"sigma_degrees"}}};
  const std::size_t human = listed_predictors(validation).size() - 1;
  const std::vector<double> human_frames = pooled_frames(validation, human);
  for (std::size_t p = 0; p <= human; ++p) {
    const std::vector<double> frames = pooled_frames(validation, p);
    const std::vector<double> scores = known_values(frames);
    const double below = std::ranges::count_if(scores, [](double score) { return score < 1; });
    const TestResult chance = one_sample_t_test(scores, 1);
    std::vector<Table::Cell> row = {listed_predictors(validation)[p].name,
                                    mean(scores),
                                    below / scores.size(),
                                    chance.statistic,
                                    chance.degrees_of_freedom,
                                    chance.p};
    if (p != human) {
      const TestResult humans = two_sample_t_test(known_values(human_frames), scores);
      row.insert(row.end(), {humans.statistic, humans.degrees_of_freedom, humans.p,
                             correlation_with_humans(frames, human_frames)});
    }
    row.resize(table.columns.size(), std::numeric_limits<double>::quiet_NaN());
    if (p == human && !scores.empty()) row.back() = validation.human_sigma_degrees;
    table.rows.push_back(row);
  }
  return table;
}

Table local_nss_table(const Validation& validation) {
  std::vector<float> speeds;
  for (const ClipScores& clip : validation.clips) {
    speeds.insert(speeds.end(), clip.eye_speeds.begin(), clip.eye_speeds.end());
  }
  const EyeMovementTypes types(std::move(speeds));

  Table table{{{"predictor"}, {"window"}}};
  for (const std::string_view name : kEyeMovementNames)
    table.columns.push_back({std::string(name)});
  for (std::size_t p = 0; p + 1 < listed_predictors(validation).size(); ++p) {
    for (std::size_t window = 0; window < kLocalNssSides.size(); ++window) {
      std::array<std::vector<double>, kEyeMovementNames.size()> by_type;
      for (const ClipScores& clip : validation.clips) {
        for (std::size_t i = 0; i < clip.eye_speeds.size(); ++i) {
          by_type[types.type_of(clip.eye_speeds[i])].push_back(
              clip.predictors[p].local_nss[i][window]);
        }
      }
      const std::string side = std::to_string(kLocalNssSides[window]);
      std::vector<Table::Cell> row = {listed_predictors(validation)[p].name, "whole"};
      if (window + 1 < kLocalNssSides.size()) row[1] = std::string(side).append("x").append(side);
      for (const std::vector<double>& values : by_type) row.emplace_back(mean(values));
      table.rows.push_back(row);
    }
  }
  return table;
}

}  // namespace fovea
