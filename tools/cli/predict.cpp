#include <deque>
#include <memory>
#include <nlohmann/json.hpp>

#include "codec/background.h"
#include "codec/gaze_stage.h"
#include "codec/map_video.h"
#include "codec/picture_maker.h"
#include "codec/settings_check.h"
#include "codec/settings_meaning.h"
#include "codec/thread_budget.h"
#include "codec/video_writer.h"
#include "fovea/shared/fail.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/predictor_flags.h"
#include "tools/heat_map.h"

namespace fovea {
namespace {

constexpr int kLargestOverlaySide = 720;
constexpr std::size_t kFramesReadAhead = 16;  // Keeps the decoder busy while the network runs.

struct ReadFrame {
  std::int64_t pts;
  Picture picture;
  cv::Mat3b backdrop;  // For an overlay.
};

struct PredictRequest {
  std::filesystem::path input;
  std::filesystem::path output;
  PredictorSettings predictor;
  int threads = 0;
  bool overlay = false;
  bool overwrite = false;
  bool json = false;
};

WriterSettings prediction_format(const PredictRequest& request) {
  const AVOutputFormat* container = av_guess_format(nullptr, request.output.c_str(), nullptr);
  const std::string_view muxer = container != nullptr ? container->name : "";
  if (!request.overlay) {
    if (muxer != "matroska") fail<UsageError>("gaze maps are FFV1 video: name the output NAME.mkv");
    return {};
  }
  if (muxer != "matroska" && muxer != "mp4" && muxer != "mov") {
    fail<UsageError>("name the overlay NAME.mp4, NAME.mov or NAME.mkv");
  }
  return {.muxer = container->name,
          .encoder = "libx264",
          .encoder_options = {{"preset", "veryfast"}, {"crf", "20"}, {"threads", "auto"}},
          .filters =
              "scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,"
              "setparams=colorspace=bt709:range=tv"};
}

cv::Size overlay_size(const VideoFormat& format) {
  const cv::Size size =
      grid_size(format.aspect, std::min({format.width, format.height, kLargestOverlaySide}));
  return {(size.width + 1) & ~1, (size.height + 1) & ~1};
}

void run_predict(const PredictRequest& request) {
  check_settings(request.predictor);
  WriterSettings format = prediction_format(request);
  PendingFile file(request.output, request.overwrite, files_read(request.input, request.predictor));
  ReaderOptions options;
  options.threads = use_threads(request.threads);
  VideoReader reader(request.input, options);
  const VideoFormat& video = reader.format();
  GazeStage gaze(request.predictor, {video, request.predictor.viewing_distance});
  for (const std::string& note : gaze.notes()) print_message(note);
  PictureMaker pictures(video, gaze.picture_side());
  format.time_base = reader.time_base();
  format.frame_rate = reader.frame_rate();
  VideoWriter writer(file, format);

  std::deque<ReadFrame> waiting;
  std::int64_t frames = 0;
  const auto write = [&](const std::vector<GazedPicture>& ready) {
    for (const GazedPicture& gazed : ready) {
      FramePtr frame = request.overlay
                           ? to_frame(with_heat_map(waiting.front().backdrop, gazed.map))
                           : to_frame(to_stored_map(gazed.map));
      frame->pts = waiting.front().pts;
      waiting.pop_front();
      writer.write(std::move(frame));
      ++frames;
    }
  };
  Background<ReadFrame> read(kFramesReadAhead, [&]() -> std::optional<ReadFrame> {
    const std::optional<Frame> frame = reader.next();
    if (!frame) return std::nullopt;
    return ReadFrame{frame->av->pts - reader.first_frame().pts, pictures.make(*frame),
                     request.overlay ? to_rgb(*frame, overlay_size(video)) : cv::Mat3b()};
  });
  ProgressBar progress;
  while (std::optional<ReadFrame> frame = read.next()) {
    const double time = frame->picture.time;
    waiting.push_back(std::move(*frame));
    write(gaze.push(std::move(waiting.back().picture)));
    progress.update(video.duration > 0 ? time / video.duration : 0,
                    fmt::format("{:.0f} fps", frames / progress.seconds()));
  }
  write(gaze.finish());
  writer.finish();
  file.commit();
  if (request.json) return print_json({{"output", request.output.string()}, {"frames", frames}});
  print_result(fmt::format("{}: {} frames\n", request.output.string(), frames));
}

}  // namespace

void add_predict_command(CLI::App& program) {
  const auto request = std::make_shared<PredictRequest>();
  Command command(program, "predict", "Write a video's gaze maps, or paint them over it");
  command.option("input", request->input, "The video");
  command.option("-o,--output", request->output, "NAME.mkv; an overlay may also be NAME.mp4")
      .required();
  command.flag("--overlay", request->overlay, "Show the maps as heat over the video");
  add_predictor_flags(command, request->predictor);
  command.threads_option(request->threads);
  command.overwrite_flag(request->overwrite);
  command.json_flag(request->json);
  command.on_run([request] { run_predict(*request); });
}

}  // namespace fovea
