#include "tools/cli/encode_report.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "codec/av.h"

namespace fovea {

ProgressCallback show_on(ProgressBar& bar) {
  return [&bar](const Progress& progress) {
    bar.update(progress.fraction, fmt::format("{:.1f} fps  {}", progress.frames / bar.seconds(),
                                              format_bytes(progress.bytes)));
  };
}

nlohmann::ordered_json result_as_json(const EncodeResult& result) {
  return {{"output", result.output.string()},        {"frames", result.frames},
          {"resumed_frames", result.resumed_frames}, {"duration", result.duration},
          {"input_bytes", result.input_bytes},       {"output_bytes", result.output_bytes},
          {"video_bytes", result.video_bytes},       {"notes", result.notes}};
}

void print_encode_result(const EncodeResult& result, double seconds, bool json) {
  for (const std::string& note : result.notes) print_message("note: " + note);
  if (json) return print_json(result_as_json(result));

  std::string line =
      fmt::format("{}: {}", result.output.string(), format_bytes(result.output_bytes));
  if (result.input_bytes > 0) {
    line +=
        fmt::format(" ({:.0f}% of the input)", 100.0 * result.output_bytes / result.input_bytes);
  }
  line += fmt::format(", video {:.0f} kbit/s, {} frames in {}",
                      result.video_bytes * 8e-3 / result.duration, result.frames,
                      format_duration(seconds));
  if (result.resumed_frames > 0)
    line += fmt::format(", resumed at frame {}", result.resumed_frames);
  if (is_pipe(result.output)) return print_message(line);
  print_result(printable(line) + "\n");
}

}  // namespace fovea
