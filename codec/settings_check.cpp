#include "codec/settings_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "codec/hevc/x265_parameters.h"
#include "codec/input/conformer.h"
#include "codec/input/decoder.h"
#include "codec/output/container.h"
#include "codec/video_files.h"
#include "fovea/shared/fail.h"
#include "predictor/catalog.h"

namespace fovea {
namespace {

void demand(bool condition, std::string_view message) {
  if (!condition) fail<UsageError>("{}", message);
}

void demand_one_of(const std::vector<std::string>& names, std::string_view kind,
                   const std::string& name) {
  demand(std::ranges::count(names, name) > 0,
         fmt::format("no {} is called '{}'; choose from {}", kind, name, fmt::join(names, ", ")));
}

/// False for NaN.
bool lies_in(double value, double low, double high) {
  return value >= low && value <= high;
}

void check_foveation(const PredictorSettings& predictor, double strength, int threads) {
  check_settings(predictor);
  demand(lies_in(strength, 0, 3), "--strength must be from 0 to 3");
  demand(lies_in(threads, 0, 1024), "--threads must be from 0 to 1024");
}

}  // namespace

void check_settings(const PredictorSettings& settings) {
  if (!settings.name.empty()) demand_one_of(predictor_names(), "predictor", settings.name);
  const bool predicted = !settings.name.empty() || !settings.model.empty();
  demand(int{predicted} + int{!settings.gaze.empty()} + int{!settings.map.empty()} <= 1,
         "choose one source of gaze: --predictor or --model, --gaze, or --map");
  demand(!settings.gaze.empty() ||
             (settings.alignment.rectangle.empty() && settings.alignment.screen.empty() &&
              settings.alignment.start_ms.empty()),
         "--gaze-rect, --gaze-screen and --gaze-start need --gaze");
  demand(lies_in(settings.viewing_distance, 0.5, 20),
         "--viewing-distance is in picture heights, from 0.5 to 20");
}

void check_settings(const EncodeSettings& settings) {
  constexpr double kHighestRate = 2e9;
  check_foveation(settings.predictor, settings.strength, settings.threads);
  demand(int{settings.crf.has_value()} + int{settings.bitrate != 0} + int{settings.size != 0} <= 1,
         "choose one of --crf, --bitrate and --size");
  demand(lies_in(settings.crf.value_or(0), 0, 51), "--crf must be from 0 to 51");
  for (const std::int64_t rate : {settings.bitrate, settings.maxrate, settings.bufsize}) {
    demand(rate == 0 || lies_in(rate, 1000, kHighestRate),
           "--bitrate, --maxrate and --bufsize are in bits, from 1k to 2G");
  }
  demand(settings.size >= 0, "--size must be positive");
  demand(!settings.two_pass || settings.bitrate != 0 || settings.size != 0,
         "--two-pass needs --bitrate or --size");
  demand((settings.maxrate != 0) == (settings.bufsize != 0), "--maxrate and --bufsize go together");
  demand(settings.maxrate == 0 || settings.bitrate <= settings.maxrate,
         "--bitrate is above --maxrate");
  demand(
      settings.pixel_format.empty() ||
          is_hevc_format(av_get_pix_fmt(settings.pixel_format.c_str())),
      "--pix-fmt must be gray, yuv420p, yuv422p or yuv444p, or one of them with 10 or 12 after it");
  demand_one_of(preset_names(), "preset", settings.preset);
  if (!settings.tune.empty()) demand_one_of(tune_names(), "tune", settings.tune);
  if (!settings.container.empty()) demand_one_of(container_names(), "format", settings.container);
}

void check_settings(const FrameFormat& format, const FoveatorSettings& settings) {
  check_foveation(settings.predictor, settings.strength, settings.threads);
  demand(lies_in(settings.block_size, 4, 128), "block_size must be from 4 to 128");
  demand(lies_in(format.width, 1, kMaxPictureSide) && lies_in(format.height, 1, kMaxPictureSide),
         fmt::format("width and height must be from 1 to {}", kMaxPictureSide));
  demand(lies_in(format.fps, 0.001, 1000), "fps must be from 0.001 to 1000");
  demand(format.bit_depth == 8 || format.bit_depth == 10 || format.bit_depth == 12,
         "bit_depth must be 8, 10 or 12");
  demand(lies_in(format.pixel_aspect, 0.1, 10), "pixel_aspect must be from 0.1 to 10");
  for (const int code :
       {format.color_primaries, format.transfer_characteristics, format.matrix_coefficients}) {
    demand(lies_in(code, 0, 255), "colour code points must be from 0 to 255");
  }
}

void check_batch_settings(const EncodeSettings& settings,
                          const std::vector<std::filesystem::path>& inputs,
                          const std::filesystem::path& output_folder) {
  check_settings(settings);
  demand(!output_folder.empty() && !is_pipe(output_folder) &&
             (!has_video_extension(output_folder) || std::filesystem::is_directory(output_folder)),
         "a folder or several inputs need -o with a folder");
  demand(std::ranges::none_of(inputs, is_pipe), "standard input cannot be one of several inputs");
  demand(settings.predictor.gaze.empty() && settings.predictor.map.empty(),
         "--gaze and --map belong to one video, and need -o with a file's name");
}

void check_split_settings(const EncodeSettings& settings, double piece_seconds) {
  demand(lies_in(piece_seconds, 1, 1e6), "--piece-length is in seconds, from 1 up");
  demand(!needs_one_run(settings), "these --x265-params need the video in one run, not in pieces");
}

}  // namespace fovea
