#include "codec/settings_check.h"

#include <fmt/format.h>

#include <algorithm>

#include "codec/input/conformer.h"
#include "fovea/shared/fail.h"
#include "predictor/catalog.h"

namespace fovea {
namespace {

void demand(bool condition, std::string_view message) {
  if (!condition) fail<UsageError>("{}", message);
}

/// False for NaN.
bool lies_in(double value, double low, double high) {
  return value >= low && value <= high;
}

}  // namespace

void check_settings(const PredictorSettings& settings) {
  const std::vector<std::string> names = predictor_names();
  demand(settings.name.empty() || std::ranges::count(names, settings.name) > 0,
         fmt::format("no predictor is called '{}'; choose from {}", settings.name,
                     fmt::join(names, ", ")));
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
  check_settings(settings.predictor);
  demand(lies_in(settings.strength, 0, 3), "--strength must be from 0 to 3");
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
  demand(lies_in(settings.threads, 0, 1024), "--threads must be from 0 to 1024");
}

std::vector<std::filesystem::path> files_read(const std::filesystem::path& input,
                                              const PredictorSettings& settings) {
  std::vector<std::filesystem::path> files = settings.gaze;
  for (const auto& file : {is_pipe(input) ? "/dev/stdin" : input, settings.model, settings.map}) {
    if (!file.empty()) files.push_back(file);
  }
  return files;
}

}  // namespace fovea
