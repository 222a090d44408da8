#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "codec/settings_check.h"
#include "codec/settings_meaning.h"
#include "fovea/shared/fail.h"
#include "predictor/catalog.h"
#include "tools/cli/commands.h"
#include "tools/cli/ladder_flags.h"
#include "tools/cli/predictor_flags.h"
#include "tools/quality/pairing.h"
#include "tools/report/reports.h"
#include "tools/temporary_folder.h"

namespace fovea {
namespace {

struct CompareRequest : LadderRequest {
  std::filesystem::path input;
  std::vector<std::string> predictors;
  std::vector<std::filesystem::path> models;
  std::vector<double> strengths = {1};
  SamplingSettings sampling;
};

/// Plain x265, then each predictor at each strength.
std::vector<Arm> compared_arms(const CompareRequest& request) {
  const double distance = request.encoding.predictor.viewing_distance;
  std::vector<std::pair<std::string, PredictorSettings>> predictors;
  for (const std::string& name : request.predictors) {
    predictors.emplace_back(name, PredictorSettings{.name = name, .viewing_distance = distance});
  }
  for (const std::filesystem::path& model : request.models) {
    predictors.emplace_back(model.string(),
                            PredictorSettings{.model = model, .viewing_distance = distance});
  }
  if (predictors.empty())
    predictors.emplace_back("predicted", PredictorSettings{.viewing_distance = distance});

  std::vector<Arm> arms = {plain_arm(request.encoding, request.anchor_preset)};
  for (const auto& [name, predictor] : predictors) {
    for (const double strength : request.strengths) {
      Arm arm{strength == 1 ? name : fmt::format("{} x{:g}", name, strength), request.encoding};
      arm.settings.predictor = predictor;
      arm.settings.strength = strength;
      check_settings(arm.settings);
      if (std::ranges::count(arms, arm.name, &Arm::name) == 0) arms.push_back(std::move(arm));
    }
  }
  return arms;
}

void print_comparison(const CompareRequest& request, const SampledVideo& video,
                      const Comparison& comparison) {
  for (const std::string& note : comparison.notes) print_message(note);
  if (!request.json) {
    return print_result(fmt::format(
        "{}\nMeasured on {}. {}\n\n{}\n{}\nBD-rate: the change in bits at equal quality\n{}",
        comparison.verdict, video.description, kPredictionCaveat, table_as_text(comparison.results),
        result_legend_text(), table_as_text(comparison.bd_rates)));
  }
  nlohmann::ordered_json arms = table_as_json(comparison.results);
  for (std::size_t arm = 0; arm < arms.size(); ++arm) {
    for (const auto& row : comparison.bd_rates.rows) {
      arms[arm]["bd_rate"][std::get<std::string>(row[0])] = std::get<double>(row[arm + 1]);
    }
  }
  print_json({{"input", request.input.string()},
              {"measured_on", video.description},
              {"frames", video.clip.judges.size()},
              {"verdict", comparison.verdict},
              {"judged_by", metric_info(comparison.judge).key},
              {"predicted_caveat", kPredictionCaveat},
              {"arms", arms},
              {"encodes", table_as_json(rate_point_table(comparison.ladders))},
              {"notes", comparison.notes}});
}

void run_compare(CompareRequest& request) {
  settle_ladder_request(request);
  require_rereadable(request.input);
  if (request.sampling.samples.value_or(0) < 0 || request.sampling.samples > 1000)
    fail<UsageError>("--samples must be from 0 to 1000");
  if (!(request.sampling.seconds > 0 && request.sampling.seconds <= 3600)) {
    fail<UsageError>("--sample-seconds must be above 0 and at most 3600");
  }
  const std::vector<Arm> arms = compared_arms(request);
  std::vector<std::filesystem::path> inputs = files_read(request.input, request.encoding.predictor);
  inputs.insert(inputs.end(), request.models.begin(), request.models.end());
  LadderOutputs outputs(request, inputs);

  const TemporaryFolder folder;
  WatchedBench watched(folder.path(), arms.size() * request.crfs.size());
  const SampledVideo video =
      sample_video(request.input, request.sampling, request.encoding, folder.path(), watched.bench);
  if (!video.gaze_summary.empty()) print_message(video.gaze_summary);
  // Plain goes last, so that a model that cannot be read stops the job at once.
  std::vector<Ladder> ladders(arms.size());
  for (std::size_t i = arms.size(); i-- > 0;)
    ladders[i] = watched.bench.ladder(video.clip, arms[i], request.crfs);

  const Comparison comparison(std::move(ladders));
  if (outputs.csv) outputs.csv->commit(table_as_csv(rate_point_table(comparison.ladders)));
  if (outputs.report) outputs.report->commit(comparison_report(video, comparison, watched.bench));
  print_comparison(request, video, comparison);
}

}  // namespace

void add_compare_command(CLI::App& program) {
  const auto request = std::make_shared<CompareRequest>();
  Command command(program, "compare", "Set foveation against plain x265 on a video of your own");
  command.option("input", request->input, "The video");
  add_ladder_flags(command, *request);
  command.option("--predictor", request->predictors, "Predictors to try; by default, the best one")
      .comma_separated()
      .choices(predictor_names());
  command.option("--model", request->models, "A model to try; repeat the flag for more");
  command.option("--strength", request->strengths, "Strengths to try; by default 1")
      .comma_separated();
  command.option("--samples", request->sampling.samples,
                 "How many samples to take; 0 for the whole video");
  command.option("--sample-seconds", request->sampling.seconds, "The length of each sample");
  add_gaze_flags(command, request->encoding.predictor);
  add_viewing_distance_flag(command, request->encoding.predictor.viewing_distance);
  command.on_run([request] { run_compare(*request); });
}

}  // namespace fovea
