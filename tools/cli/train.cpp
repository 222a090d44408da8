#include <memory>
#include <nlohmann/json.hpp>

#include "codec/pending_file.h"
#include "codec/settings_check.h"
#include "codec/thread_budget.h"
#include "codec/video_writer.h"
#include "fovea/shared/fail.h"
#include "predictor/catalog.h"
#include "predictor/density/trainer.h"
#include "tools/analysis/feature_analysis.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/table_output.h"
#include "tools/cli/training_flags.h"
#include "tools/corpus.h"

namespace fovea {
namespace {

struct TrainRequest {
  std::filesystem::path corpus;
  std::filesystem::path output;
  std::vector<std::string> clips;
  TrainingSettings training;
  std::filesystem::path plot;
  bool analyze = false;
  int threads = 0;
  bool overwrite = false;
  TableOutput table;
};

void check_train_request(const TrainRequest& request) {
  const TrainingSettings& training = request.training;
  check_settings(
      PredictorSettings{.name = training.predictor, .viewing_distance = training.viewing_distance});
  if (!is_trainable(training.predictor)) {
    fail<UsageError>("the predictor '{}' has nothing to train", training.predictor);
  }
  if (!training.network.empty() && training.predictor != "neural") {
    fail<UsageError>("--network is only for the predictor 'neural'");
  }
  request.table.check();
  if (request.table.csv && !request.analyze) fail<UsageError>("--csv needs --analyze");
  if ((request.analyze || !request.plot.empty()) && training.predictor != "density") {
    fail<UsageError>("--analyze and --plot are for the predictor 'density'");
  }
  if (!request.plot.empty() && (request.plot.extension() != ".png" ||
                                request.output.filename() == request.plot.filename())) {
    fail<UsageError>("name the plot NAME.png, and the model something else");
  }
}

void run_train(const TrainRequest& request) {
  check_train_request(request);
  const TrainingSettings& training = request.training;
  use_threads(request.threads);
  const std::vector<CorpusEntry> entries = list_corpus(request.corpus, request.clips);
  std::vector<std::filesystem::path> inputs = corpus_files(entries);
  inputs.push_back(training.network);
  PendingFile file(request.output, request.overwrite, inputs);
  std::optional<PendingFile> plot;
  if (!request.plot.empty()) plot.emplace(request.plot, request.overwrite, inputs);
  const std::vector<WatchedClip> clips = open_clips(entries);

  density::FeatureHistograms histograms;
  if (plot || request.analyze) {
    const density::DensityTrainer trainer(clips, training);
    file.commit(serialize_model(trainer.fit(every_index(clips))));
    histograms = trainer.histograms(every_index(clips));
  } else {
    file.commit(serialize_model(train_model(clips, training)));
  }
  if (plot) plot->commit(encode_png(plot_feature_densities(histograms)));

  const std::string summary = fmt::format("{}: {} trained on {} clips", request.output.string(),
                                          training.predictor, clips.size());
  if (request.analyze) {
    print_message(summary);
    return request.table.print(std::array{
        NamedTable{"kolmogorov-smirnov", kolmogorov_smirnov_table(histograms, training.seed)},
        NamedTable{"homogeneity", homogeneity_table(histograms)}});
  }
  if (request.table.json) {
    return print_json({{"output", request.output.string()},
                       {"predictor", training.predictor},
                       {"clips", clips.size()}});
  }
  print_result(printable(summary) + "\n");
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
  command.flag("--analyze", request->analyze,
               "density: test whether each feature differs where people look");
  command.option("--plot", request->plot, "density: a PNG of the feature density maps");
  command.threads_option(request->threads);
  command.overwrite_flag(request->overwrite);
  request->table.add_flags(command);
  command.on_run([request] { run_train(*request); });
}

}  // namespace fovea
