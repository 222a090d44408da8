#include "tools/cli/encode_flags.h"

#include <charconv>
#include <cmath>
#include <map>

#include "codec/hevc/x265_parameters.h"
#include "codec/output/container.h"
#include "fovea/shared/fail.h"
#include "fovea/shared/text.h"
#include "tools/cli/predictor_flags.h"

namespace fovea {

std::int64_t parse_quantity(const std::string& text, const std::string& flag) {
  static const std::map<std::string, double> factors = {
      {"", 1}, {"k", 1e3}, {"m", 1e6}, {"g", 1e9}, {"ki", 0x1p10}, {"mi", 0x1p20}, {"gi", 0x1p30}};
  double number = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
  std::string unit = lower_case(end);
  if (unit.ends_with('b')) unit.pop_back();
  const double value = factors.contains(unit) ? number * factors.at(unit) : 0;
  if (!(value >= 1 && value < 1e15)) {
    fail<UsageError>("{} takes a number such as 800k or 2.5M, not '{}'", flag, text);
  }
  return std::llround(value);
}

void add_x265_flags(Command& command, EncodeSettings& settings) {
  command.option("--preset", settings.preset, "Speed against size").choices(preset_names());
  command.option("--tune", settings.tune, "x265's tuning").choices(tune_names());
  command.option("--x265-params", settings.x265_params, "Further x265 settings, as in ffmpeg")
      .placeholder("K=V:...");
}

void add_encode_flags(Command& command, EncodeSettings& settings) {
  const auto quantity = [&](const std::string& flag, std::int64_t& value, const std::string& help) {
    return command.parsed_option(
        flag, [&value, flag](const std::string& text) { value = parse_quantity(text, flag); },
        help);
  };
  command.option("--crf", settings.crf, "Quality where people look, 0 to 51; lower is better [28]");
  quantity("--bitrate", settings.bitrate, "The video's mean bits per second, as 800k or 2M")
      .placeholder("RATE");
  quantity("--size", settings.size, "The whole file's bytes, as 25M; takes two passes")
      .placeholder("BYTES");
  command.flag("--two-pass", settings.two_pass, "Meet --bitrate closely");
  quantity("--maxrate", settings.maxrate, "The VBV's bits per second").placeholder("RATE");
  quantity("--bufsize", settings.bufsize, "The VBV's buffer").placeholder("BITS");
  add_x265_flags(command, settings);
  command.option("--pix-fmt", settings.pixel_format, "As in ffmpeg; by default, the input's");
  command.option("--format", settings.container, "The container, if the name does not say")
      .choices(container_names());
  command.option("--strength", settings.strength, "Of the foveation, 0 to 3; 0 is off");
  add_predictor_flags(command, settings.predictor);
  command.flag("--salvage", settings.salvage, "Encode what can be read of a damaged input");
}

}  // namespace fovea
