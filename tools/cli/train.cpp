#include <memory>
#include <nlohmann/json.hpp>

#include "codec/pending_file.h"
#include "codec/settings_check.h"
#include "codec/thread_budget.h"
#include "fovea/shared/fail.h"
#include "predictor/catalog.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/training_flags.h"
#include "tools/corpus.h"

namespace fovea {
namespace {

struct TrainRequest {
  std::filesystem::path corpus;
  std::filesystem::path output;
  std::vector<std::string> clips;
  TrainingSettings training;
  int threads = 0;
  bool overwrite = false;
  bool json = false;
};

void run_train(const TrainRequest& request) {
  const TrainingSettings& training = request.training;
  check_settings(
      PredictorSettings{.name = training.predictor, .viewing_distance = training.viewing_distance});
  if (!is_trainable(training.predictor)) {
    fail<UsageError>("the predictor '{}' has nothing to train", training.predictor);
  }
  use_threads(request.threads);
  const std::vector<CorpusEntry> entries = list_corpus(request.corpus, request.clips);
  PendingFile file(request.output, request.overwrite, corpus_files(entries));
  const std::vector<WatchedClip> clips = open_clips(entries);
  file.commit(serialize_model(train_model(clips, training)));

  if (request.json) {
    return print_json({{"output", request.output.string()},
                       {"predictor", training.predictor},
                       {"clips", clips.size()}});
  }
  print_result(fmt::format("{}: {} trained on {} clips\n", request.output.string(),
                           training.predictor, clips.size()));
}

}  // namespace

void add_train_command(CLI::App& program) {
  const auto request = std::make_shared<TrainRequest>();
  Command command(program, "train", "Fit a predictor to recorded gaze");
  command.option("corpus", request->corpus, "A folder of videos, each with its NAME.gaze.csv");
  command.option("--predictor", request->training.predictor, "The predictor to fit").required();
  command.option("-o,--output", request->output, "The model file").required();
  command.option("--clips", request->clips, "Only these clips, by name").comma_separated();
  add_training_flags(command, request->training);
  command.option("--threads", request->threads, "By default, one for each core");
  command.flag("--overwrite", request->overwrite, "Replace the output if it exists");
  command.flag("--json", request->json, "Print the result as JSON");
  command.on_run([request] { run_train(*request); });
}

}  // namespace fovea
