#include <fcntl.h>

#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>
#include <utility>

#include "codec/file_handle.h"
#include "codec/pending_file.h"
#include "codec/settings_check.h"
#include "codec/settings_meaning.h"
#include "codec/thread_budget.h"
#include "fovea/shared/fail.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/predictor_flags.h"
#include "tools/quality/measurement.h"

namespace fovea {
namespace {

/// In dB. No encoder does this badly on the pictures that it was given.
constexpr double kImplausiblePsnr = 15;

struct MeasureRequest {
  std::filesystem::path source;
  std::filesystem::path encoded;
  std::filesystem::path csv;
  PredictorSettings predictor;  ///< Its gaze judges; the rest of it marks the predicted regions.
  int threads = 0;
  bool overwrite = false;
  bool json = false;
};

/// Writes a row for each frame as it comes, so that memory does not grow.
class FrameCsv {
 public:
  FrameCsv(const MeasureRequest& request, bool predicted)
      : file_(request.csv, request.overwrite, inputs_of(request)),
        handle_(file_.path(), O_WRONLY, request.csv) {
    std::string header = "frame,time_ms";
    for (const MetricInfo& info : kMetrics) {
      if (info.metric == Metric::kPsnrOfMeanError || info.metric == Metric::kWorstGlances) continue;
      if (info.weighting == Weighting::kRecordedGaze && request.predictor.gaze.empty()) continue;
      if (info.weighting == Weighting::kPrediction && !predicted) continue;
      metrics_.push_back(info.metric);
      header += fmt::format(",{}", info.key);
    }
    handle_.write(header + "\n");
  }

  void add(const FrameTime& frame, const Scores& scores) {
    std::string row = fmt::format("{},{:.3f}", frame.index, 1000 * frame.time);
    for (const Metric metric : metrics_)
      row += std::isnan(scores[metric]) ? "," : fmt::format(",{:.6f}", scores[metric]);
    handle_.write(row + "\n");
  }

  void commit() { file_.commit(); }

 private:
  static std::vector<std::filesystem::path> inputs_of(const MeasureRequest& request) {
    std::vector<std::filesystem::path> inputs = files_read(request.source, request.predictor);
    inputs.push_back(request.encoded);
    return inputs;
  }

  PendingFile file_;
  FileHandle handle_;
  std::vector<Metric> metrics_;
};

void print_measurement(const MeasureRequest& request, const Measurement& result,
                       const VideoPair& pair) {
  const double kbps = pair.coded_bytes() * 8e-3 / result.duration;
  nlohmann::ordered_json json = {
      {"source", request.source.string()}, {"encoded", request.encoded.string()},
      {"frames", result.frames},           {"duration", result.duration},
      {"video_bytes", pair.coded_bytes()}, {"bitrate_kbps", kbps}};
  std::string text = fmt::format("{} frames, {:.2f} s, {:.1f} kbit/s of video\n", result.frames,
                                 result.duration, kbps);
  if (result.watched_frames > 0) json["frames_with_gaze"] = result.watched_frames;
  std::optional<Weighting> section;
  for (const MetricInfo& info : measured_metrics(result.scores)) {
    if (std::exchange(section, info.weighting) != info.weighting) {
      if (section == Weighting::kWholePicture) text += "\nOver the whole picture\n";
      if (section == Weighting::kRecordedGaze)
        text += fmt::format("\nWhere the recorded viewers looked, in {} frames\n",
                            result.watched_frames);
      if (section == Weighting::kPrediction)
        text += "\nBy fovea's own prediction, which is not independent evidence\n";
    }
    json[std::string(info.key)] = result.scores[info.metric];
    text += fmt::format("  {:<42}{:>8}\n", info.label,
                        fmt::format(fmt::runtime(number_format(info)), result.scores[info.metric]));
  }
  if (section == Weighting::kPrediction) json["predicted_caveat"] = kPredictionCaveat;
  json["notes"] = pair.notes();
  request.json ? print_json(json) : print_result(text);
}

void run_measure(const MeasureRequest& request) {
  PredictorSettings regions = request.predictor;
  regions.gaze.clear();
  regions.alignment = {};
  check_settings(regions);
  check_settings(
      PredictorSettings{.gaze = request.predictor.gaze, .alignment = request.predictor.alignment});
  check_settings(EncodeSettings{.threads = request.threads});
  require_rereadable(request.source);
  require_rereadable(request.encoded);
  const bool predicted = regions.name != "none";
  std::optional<FrameCsv> csv;
  if (!request.csv.empty()) csv.emplace(request, predicted);

  VideoPair pair(request.source, request.encoded, use_threads(request.threads));
  const VideoFormat& format = pair.format();
  Attention attention;
  if (predicted) attention.predicted = live_prediction(regions, format);
  if (!request.predictor.gaze.empty()) {
    const GazeRecording gaze(request.predictor.gaze, request.predictor.alignment, format);
    print_message(gaze.summary());
    attention.recorded = [gaze](const FrameTime& frame) { return gaze.at(frame); };
  }
  ProgressBar progress;
  const Measurement result =
      measure_pair(pair, {regions.viewing_distance}, attention,
                   [&](const FrameTime& frame, const FrameScores& scored) {
                     if (csv) csv->add(frame, scored.scores);
                     progress.update(format.duration > 0 ? frame.time / format.duration : 0);
                   });
  if (attention.recorded && result.watched_frames == 0) {
    fail("the gaze misses all {} frames of {}; check --gaze-start and the unit of time",
         result.frames, request.source.string());
  }
  if (csv) csv->commit();
  for (const std::string& note : pair.notes()) print_message(note);
  if (result.scores[Metric::kPsnrY] < kImplausiblePsnr) {
    print_message("the pictures differ so much that these are probably two different videos");
  }
  print_measurement(request, result, pair);
}

}  // namespace

void add_measure_command(CLI::App& program) {
  const auto request = std::make_shared<MeasureRequest>();
  Command command(program, "measure", "Measure the quality of any encoder's output");
  command.option("source", request->source, "The video that was encoded");
  command.option("encoded", request->encoded, "The encode");
  command.option("--csv", request->csv, "Also write each frame's figures to this file");
  add_predictor_flags(command, request->predictor);
  command.threads_option(request->threads);
  command.overwrite_flag(request->overwrite, "the CSV file");
  command.json_flag(request->json);
  command.on_run([request] { run_measure(*request); });
}

}  // namespace fovea
