#include "codec/settings_meaning.h"

#include "codec/thread_budget.h"

namespace fovea {

bool is_foveated(const EncodeSettings& settings) {
  return settings.strength > 0 && settings.predictor.name != "none";
}

bool is_causal(const EncodeSettings& settings) {
  return settings.tune == "zerolatency";
}

bool takes_two_passes(const EncodeSettings& settings) {
  return settings.two_pass || settings.size > 0;
}

ReaderOptions reader_options_for(const EncodeSettings& settings) {
  constexpr int kSmallestCodedSide = 32;
  ReaderOptions options;
  if (!settings.pixel_format.empty()) {
    options.pixel_format = av_get_pix_fmt(settings.pixel_format.c_str());
  }
  options.deinterlace = true;
  options.least_side = kSmallestCodedSide;
  options.threads = use_threads(settings.threads);
  options.salvage = settings.salvage;
  return options;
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
