#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <nlohmann/json.hpp>
#include <set>

#include "fovea/shared/fail.h"
#include "predictor/catalog.h"
#include "tools/cli/commands.h"
#include "tools/cli/ladder_flags.h"
#include "tools/cli/predictor_flags.h"
#include "tools/report/reports.h"

namespace fovea {
namespace {

struct TrialRequest : LadderRequest {
  std::filesystem::path corpus;
  std::filesystem::path work;
  std::vector<std::string> clips;
  TrialSettings trial;
};

/// As the XDG Base Directory Specification has it.
std::filesystem::path default_work_folder() {
  if (const char* cache = std::getenv("XDG_CACHE_HOME"); cache != nullptr && *cache == '/') {
    return std::filesystem::path(cache) / "fovea/trial";
  }
  const char* home = std::getenv("HOME");
  if (home == nullptr)
    fail<UsageError>("HOME is not set; name a folder for the encodes with --work");
  return std::filesystem::path(home) / ".cache/fovea/trial";
}

TrialSettings settled_trial(TrialRequest& request) {
  settle_ladder_request(request);
  TrialSettings settings = request.trial;
  settings.crfs = request.crfs;
  settings.encoding = request.encoding;
  settings.anchor_preset = request.anchor_preset;
  std::set<std::string> seen = {"plain"};  // It always runs.
  std::erase_if(settings.arms, [&](const std::string& arm) { return !seen.insert(arm).second; });
  if (settings.arms.empty()) fail<UsageError>("--arms needs an arm to set against plain");
  if (std::ranges::min(settings.viewer_counts) < 1) fail<UsageError>("--viewers must be 1 or more");
  const CutSettings& cut = settings.cut;
  if (!(cut.seconds > 0 && cut.seconds <= 1e6))
    fail<UsageError>("--seconds must be above 0 and at most a million");
  if (cut.rows < 64) fail<UsageError>("--rows must be 64 or more");
  if (!(cut.fps >= 1)) fail<UsageError>("--fps must be 1 or more");
  return settings;
}

std::size_t encodes_per_clip(const TrialSettings& settings) {
  std::size_t ladders = 1;
  for (const std::string& arm : settings.arms)
    ladders += arm == kViewersArm ? settings.viewer_counts.size() : 1;
  return ladders * settings.crfs.size();
}

void print_clip_result(const ClipTrial& trial) {
  std::string line = trial.entry.name + " saves:";
  for (const TrialArm& arm : trial.arms) {
    if (std::isnan(arm.result.saving)) {
      print_message(
          fmt::format("{}, {}: {}", trial.entry.name, arm.ladder.arm.name, kNoOverlapMessage));
    } else {
      line += fmt::format("  {} {:.1f}%", arm.ladder.arm.name, arm.result.saving);
    }
  }
  if (line.ends_with('%')) print_message(line);
}

void print_trial_json(std::span<const ClipTrial> trials, const TrialSummary& summary,
                      const EncodeBench& bench) {
  nlohmann::ordered_json encodes;
  for (const ClipTrial& trial : trials) {
    std::vector<Ladder> ladders = {trial.plain};
    for (const TrialArm& arm : trial.arms) ladders.push_back(arm.ladder);
    encodes[trial.entry.name] = table_as_json(rate_point_table(ladders));
  }
  print_json({{"verdict", summary.verdict},
              {"savings", table_as_json(summary.savings)},
              {"means", table_as_json(summary.means)},
              {"paired_tests", table_as_json(summary.pairs)},
              {"viewers", table_as_json(summary.viewers)},
              {"worth_viewers", summary.worth_viewers},
              {"worth", summary.worth},
              {"clips", table_as_json(summary.clips)},
              {"encodes", encodes},
              {"encodes_made", bench.encoded()},
              {"encodes_reused", bench.reused()}});
}

void print_trial_text(const TrialSummary& summary) {
  const auto section = [](std::string_view title, const Table& table) {
    return table.rows.empty() ? "" : fmt::format("{}\n{}\n", title, table_as_text(table));
  };
  print_result(section("Each clip", summary.clips) + section("Means", summary.means) +
               result_legend_text() + "\n" +
               section("Savings against plain x265", summary.savings) +
               section("Paired tests, in points of saving", summary.pairs) +
               section("Offline foveation by the number of viewers", summary.viewers) +
               summary.verdict + "\n" + (summary.worth.empty() ? "" : summary.worth + "\n"));
}

void run_trial(TrialRequest& request) {
  const TrialSettings settings = settled_trial(request);
  const std::vector<CorpusEntry> entries = list_corpus(request.corpus, request.clips);
  std::vector<std::filesystem::path> inputs = corpus_files(entries);
  if (const auto& model = settings.encoding.predictor.model; !model.empty())
    inputs.push_back(model);
  LadderOutputs outputs(request, inputs);
  // A file that cannot be read should stop the trial now, not hours in.
  for (const WatchedClip& clip : open_clips(entries))
    print_message(clip.name + ": " + clip.gaze.summary());

  const std::filesystem::path work = request.work.empty() ? default_work_folder() : request.work;
  WatchedBench watched(work, entries.size() * encodes_per_clip(settings));
  print_message("keeping encodes in " + work.string());
  std::vector<ClipTrial> trials;
  for (const CorpusEntry& entry : entries) {
    trials.push_back(run_clip_trial(entry, settings, watched.bench));
    print_clip_result(trials.back());
  }

  const TrialSummary summary(trials);
  if (outputs.csv) outputs.csv->commit(table_as_csv(summary.clips));
  if (outputs.report) {
    const std::string name = std::filesystem::canonical(request.corpus).filename();
    outputs.report->commit(trial_report(name, trials, summary, settings, watched.bench));
  }
  request.json ? print_trial_json(trials, summary, watched.bench) : print_trial_text(summary);
}

}  // namespace

void add_trial_command(CLI::App& program) {
  const auto request = std::make_shared<TrialRequest>();
  Command command(program, "trial",
                  "Set plain, center, predicted and offline foveation against recorded gaze");
  command.option("corpus", request->corpus, "A folder of videos, each with its NAME.gaze.csv");
  add_ladder_flags(command, *request);
  command.option("--clips", request->clips, "Only the clips of these names").comma_separated();
  std::vector<std::string> arms = predictor_names();
  arms.insert(arms.begin(), {"plain", std::string(kPredictedArm), std::string(kOfflineArm),
                             std::string(kViewersArm)});
  command.option("--arms", request->trial.arms, "By default center,predicted,offline,viewers")
      .comma_separated()
      .choices(arms);
  command
      .option("--viewers", request->trial.viewer_counts,
              "The group sizes of the viewers arm; by default 1,2,4,8")
      .comma_separated();
  command.option("--seed", request->trial.seed, "Picks the viewers of those groups");
  PredictorSettings& predictor = request->encoding.predictor;
  command.option("--predictor", predictor.name, "For the predicted arm; by default, the best one")
      .choices(predictor_names());
  command.option("--model", predictor.model, "For the predicted arm: a model or an ONNX network");
  command.option("--strength", request->encoding.strength, "Of foveation, in every arm but plain");
  add_viewing_distance_flag(command, predictor.viewing_distance);
  command.option("--seconds", request->trial.cut.seconds, "Cut each clip to this length");
  command.option("--rows", request->trial.cut.rows, "Scale taller clips down to this height");
  command.option("--fps", request->trial.cut.fps, "Skip frames of clips that are faster than this");
  command.option("--work", request->work,
                 "Where encodes are kept; by default ~/.cache/fovea/trial");
  command.on_run([request] { run_trial(*request); });
}

}  // namespace fovea
