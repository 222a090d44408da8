#include <algorithm>
#include <memory>

#include "codec/pending_file.h"
#include "codec/picture_maker.h"
#include "codec/settings_check.h"
#include "codec/settings_meaning.h"
#include "fovea/shared/fail.h"
#include "tools/analysis/calibration.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/predictor_flags.h"
#include "tools/cli/table_output.h"

namespace fovea {
namespace {

constexpr int kDotPictureSide = 360;
constexpr double kWidestSearchSeconds = 60;

struct CalibrateRequest {
  std::filesystem::path video;
  std::filesystem::path output;
  PredictorSettings recording;
  double search = CalibrationSettings().search;
  double discard = 12;  // The thesis's 300 frames.
  TableOutput table;
  bool overwrite = false;
};

void check_calibrate_request(const CalibrateRequest& request) {
  if (request.recording.gaze.empty()) fail<UsageError>("give the recordings with --gaze");
  check_settings(request.recording);
  request.table.check();
  if (!(request.search > 0 && request.search <= kWidestSearchSeconds)) {
    fail<UsageError>("--search must be above 0 and at most {} seconds", kWidestSearchSeconds);
  }
  if (!(request.discard >= 0)) fail<UsageError>("--discard must be 0 or more seconds");
}

Table calibration_table(std::span<const ViewerCalibration> viewers) {
  Table table{
      {{"viewer", "{:.0f}"}, {"offset_ms", "{:.0f}"}, {"pursuit_s", "{:.2f}"}, {"verdict"}}};
  for (const ViewerCalibration& viewer : viewers) {
    table.rows.push_back({static_cast<double>(viewer.viewer), 1000 * viewer.offset,
                          viewer.longest_pursuit, viewer.accepted ? "accepted" : "rejected"});
  }
  return table;
}

void run_calibrate(const CalibrateRequest& request) {
  check_calibrate_request(request);
  const PredictorSettings& settings = request.recording;
  std::optional<PendingFile> file;
  if (!request.output.empty()) {
    file.emplace(request.output, request.overwrite, files_read(request.video, settings));
  }
  VideoReader reader(request.video);
  const VideoFormat& format = reader.format();
  const GazeRecording recording(settings.gaze, settings.alignment, format);
  print_message(recording.summary());

  std::vector<DotFrame> dots;
  std::vector<FrameTime> kept;
  ProgressBar progress;
  while (const std::optional<Frame> frame = reader.next()) {
    const FrameTime& time = *frame;
    const auto dot = find_red_dot(to_rgb(*frame, grid_size(format.aspect, kDotPictureSide)));
    if (dot) dots.push_back({time, *dot});
    if (time.time + time.duration / 2 >= request.discard) kept.push_back(time);
    progress.update(format.duration > 0 ? time.time / format.duration : 0);
  }
  if (dots.empty()) fail("no frame of {} shows a red dot on black", request.video.string());
  if (file && kept.empty()) {
    fail("the video ends within the {} seconds that --discard drops", request.discard);
  }

  const std::vector<ViewerCalibration> viewers =
      calibrate(recording, dots, format.aspect, {request.search, settings.viewing_distance});
  const NamedTable table{"viewers", calibration_table(viewers)};
  request.table.print({&table, 1});
  if (std::ranges::none_of(viewers, &ViewerCalibration::accepted)) {
    fail("no viewer followed the dot; check --gaze-rect and --gaze-start, or widen --search");
  }
  if (file) file->commit(calibrated_gaze_csv(recording, viewers, kept, format));
}

}  // namespace

void add_calibrate_command(CLI::App& program) {
  const auto request = std::make_shared<CalibrateRequest>();
  Command command(program, "calibrate", "Align recorded gaze in time, by a moving red dot");
  command.option("video", request->video, "The video that was shown, with the dot on black");
  add_gaze_flags(command, request->recording);
  add_viewing_distance_flag(command, request->recording.viewing_distance);
  command.option("--search", request->search, "Seconds of offset to try, each way");
  command.option("-o,--output", request->output,
                 "The aligned gaze of the accepted viewers, as CSV");
  command.option("--discard", request->discard, "Seconds at the start to leave out of that file");
  command.overwrite_flag(request->overwrite);
  request->table.add_flags(command);
  command.on_run([request] { run_calibrate(*request); });
}

}  // namespace fovea
