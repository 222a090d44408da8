#include <algorithm>
#include <memory>
#include <nlohmann/json.hpp>

#include "codec/pending_file.h"
#include "codec/settings_check.h"
#include "codec/thread_budget.h"
#include "codec/video_writer.h"
#include "fovea/shared/fail.h"
#include "predictor/catalog.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/table_output.h"
#include "tools/cli/training_flags.h"
#include "tools/corpus.h"
#include "tools/validation/score_tables.h"
#include "tools/validation/spotlight.h"

namespace fovea {
namespace {

const std::map<std::string, Table (*)(const Validation&)> kScoreTables = {
    {"metrics", metrics_table},
    {"clips", clips_table},
    {"thesis", thesis_table},
    {"local-nss", local_nss_table}};

struct ValidateRequest {
  std::filesystem::path corpus;
  std::vector<std::string> clips;
  std::filesystem::path train_on;
  ContestSettings contest;
  std::vector<std::string> tables;
  TableOutput output;
  std::filesystem::path spotlight;
  int frame = 0;
  int threads = 0;
  bool overwrite = false;
};

void check_validate_request(const ValidateRequest& request) {
  const ContestSettings& contest = request.contest;
  check_settings(PredictorSettings{.viewing_distance = contest.training.viewing_distance});
  request.output.check();
  if (contest.leave_one_out && !request.train_on.empty()) {
    fail<UsageError>("give either --leave-one-out or --train-on");
  }
  const bool trains = contest.leave_one_out || !request.train_on.empty();
  if (!trains && (contest.variants || shapes_a_model(contest.training))) {
    fail<UsageError>("--variants and the training flags need --leave-one-out or --train-on");
  }
  if (!contest.same_scene.empty() && !contest.leave_one_out) {
    fail<UsageError>("--same-scene needs --leave-one-out");
  }
  if (!request.spotlight.empty()) {
    if (request.spotlight.extension() != ".png") fail<UsageError>("name the spotlight NAME.png");
    if (request.clips.size() != 1) fail<UsageError>("--spotlight needs one clip, named by --clips");
    if (request.frame < 0) fail<UsageError>("--frame counts from 0");
  }
}

/// The center prior is not among them, since it is always scored.
std::vector<std::string> predictors_to_score(const ContestSettings& contest) {
  const bool all = contest.predictors.empty() && contest.models.empty();
  std::vector<std::string> names;
  for (const std::string& name : all ? predictor_names() : contest.predictors) {
    if (name == "center" || (all && name == "none") || std::ranges::count(names, name) > 0)
      continue;
    names.push_back(name);
  }
  return names;
}

void print_scores(const ValidateRequest& request, std::span<const WatchedClip> clips,
                  const Contest& contest) {
  const std::vector<std::string> names =
      request.tables.empty() ? std::vector<std::string>{"metrics"} : request.tables;
  ProgressBar progress("scoring");
  const Validation validation =
      validate(clips, contest,
               {.viewing_distance = request.contest.training.viewing_distance,
                .local_nss = std::ranges::count(names, "local-nss") > 0,
                .on_progress = [&](double share) { progress.update(share); }});
  std::vector<NamedTable> tables;
  tables.reserve(names.size());
  for (const std::string& name : names) tables.push_back({name, kScoreTables.at(name)(validation)});
  request.output.print(tables);
}

void run_validate(const ValidateRequest& request) {
  check_validate_request(request);
  use_threads(request.threads);
  std::optional<PendingFile> spotlight;
  if (!request.spotlight.empty()) {
    spotlight.emplace(request.spotlight, request.overwrite, request.contest.models);
  }
  const std::vector<WatchedClip> clips = open_clips(list_corpus(request.corpus, request.clips));
  std::vector<WatchedClip> training_clips;
  if (request.contest.leave_one_out) {
    training_clips = request.clips.empty() ? clips : open_clips(list_corpus(request.corpus));
  } else if (!request.train_on.empty()) {
    training_clips = open_clips(list_corpus(request.train_on));
  }
  ContestSettings settings = request.contest;
  settings.predictors = predictors_to_score(settings);
  const Contest contest(settings, training_clips);
  if (!spotlight) return print_scores(request, clips, contest);

  spotlight->commit(encode_png(spotlight_picture(
      clips[0], contest.contestants(clips[0]), request.frame, settings.training.viewing_distance)));
  if (request.output.json) return print_json({{"output", request.spotlight.string()}});
  print_result(fmt::format("{}: frame {}\n", printable(request.spotlight.string()), request.frame));
}

}  // namespace

void add_validate_command(CLI::App& program) {
  const auto request = std::make_shared<ValidateRequest>();
  ContestSettings& contest = request->contest;
  std::vector<std::string> table_names;
  table_names.reserve(kScoreTables.size());
  for (const auto& table : kScoreTables) table_names.push_back(table.first);

  Command command(program, "validate", "Score predictors against recorded gaze");
  command.option("corpus", request->corpus, "A folder of videos, each with its NAME.gaze.csv");
  command.option("--predictor", contest.predictors, "The predictors to score; by default, all")
      .choices(predictor_names())
      .comma_separated();
  command.option("--model", contest.models, "A model file to score; the flag may be repeated");
  command.option("--clips", request->clips, "Score only these clips, by name").comma_separated();
  command.option("--table", request->tables, "What to print; by default, metrics")
      .choices(table_names)
      .comma_separated();
  request->output.add_flags(command);
  command.option("--train-on", request->train_on, "First fit the predictors to this other corpus");
  command.flag("--leave-one-out", contest.leave_one_out,
               "Score each clip with predictors fitted to the rest of the corpus");
  command.option("--same-scene", contest.same_scene, "Clips that are left out together")
      .placeholder("A+B")
      .comma_separated();
  command.flag("--variants", contest.variants, "Score every variant in a fitted predictor's paper");
  add_training_flags(command, contest.training);
  command.option("--spotlight", request->spotlight,
                 "Instead of scores, a PNG of one frame lit by each predictor and by the viewers");
  command.option("--frame", request->frame, "The spotlight's frame, counted from 0");
  command.overwrite_flag(request->overwrite, "the spotlight");
  command.threads_option(request->threads);
  command.on_run([request] { run_validate(*request); });
}

}  // namespace fovea
