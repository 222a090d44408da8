#include "predictor/gaze/gaze_file.h"

#include <algorithm>
#include <cmath>

#include "predictor/gaze/bids.h"
#include "predictor/gaze/eyelink.h"
#include "predictor/gaze/table_reader.h"

namespace fovea {
namespace {

constexpr int kMaxPreambleLines = 1000;
/// Two eyes' samples may be a little out of order, but not by this many seconds.
constexpr double kLargestStepBack = 1;

/// From SMI's "## Calibration Area: 1280 1024".
std::optional<cv::Size2d> calibration_area(std::string_view line) {
  const std::size_t colon = line.find(':');
  if (colon == std::string_view::npos || plain_name(line.substr(0, colon)) != "calibrationarea") {
    return std::nullopt;
  }
  std::string sides(line.substr(colon + 1));
  std::ranges::replace_if(
      sides, [](char byte) { return byte == ',' || byte == ';' || byte == '"'; }, ' ');
  Cells words;
  split_cells(sides, ' ', words);
  if (words.size() != 2) return std::nullopt;
  return cv::Size2d(whole_text_number(words[0]).value_or(0),
                    whole_text_number(words[1]).value_or(0));
}

}  // namespace

ViewerSamples& GazeFile::viewer(std::string_view name) {
  if (const auto known = viewer_places.find(name); known != viewer_places.end()) {
    return viewers[known->second];
  }
  if (viewers.size() == kMaxViewers) fail("more than the limit of {} viewers", kMaxViewers);
  viewer_places.emplace(name, viewers.size());
  return viewers.emplace_back(
      ViewerSamples{.name = std::string(name), .first_time = HUGE_VAL, .last_time = -HUGE_VAL});
}

void GazeFile::add(std::string_view viewer_name, double time, std::optional<cv::Point2d> position,
                   const TextLines& lines, double duration) {
  if (lines.number() > kMaxGazeLines) fail("more than the limit of {} lines", kMaxGazeLines);
  ViewerSamples& owner = viewer(viewer_name);
  if (clock == GazeClock::kTracker && duration == 0 && time < owner.last_time - kLargestStepBack) {
    lines.reject("the clock starts again; export one recording of one video to a file");
  }
  owner.first_time = std::min(owner.first_time, time);
  owner.last_time = std::max(owner.last_time, time);
  if (!position) {
    ++lost;
    return;
  }
  const auto narrow = [](double value) { return static_cast<float>(std::clamp(value, -1e9, 1e9)); };
  owner.samples.push_back({time, {narrow(position->x), narrow(position->y)}, narrow(duration)});
}

std::optional<cv::Point2d> mean_of_eyes(std::optional<cv::Point2d> left,
                                        std::optional<cv::Point2d> right) {
  if (left && right) return *left / 2 + *right / 2;
  return left ? left : right;
}

std::optional<double> units_per_second(std::string_view unit) {
  if (unit == "s" || unit == "sec" || unit == "seconds") return 1;
  if (unit == "ms" || unit == "msec" || unit == "milliseconds") return 1e3;
  // The micro sign, and the Greek letter that looks the same.
  if (unit == "us" || unit == "\u00b5s" || unit == "\u03bcs" || unit == "microseconds") return 1e6;
  if (unit == "ns") return 1e9;
  return std::nullopt;
}

GazeFile read_gaze_file(const std::filesystem::path& path, bool prefer_times) {
  TextLines lines(path);
  if (is_bids_recording(path)) return read_bids(path, lines);

  cv::Size2d screen;
  while (lines.number() < kMaxPreambleLines) {
    const std::optional<std::string_view> line = lines.next();
    if (!line) break;
    if (line->find('\0') != std::string_view::npos)
      fail("not UTF-8 text; save or export it as that");
    if (is_eyelink_line(*line)) return read_eyelink(*line, lines);
    if (const std::optional<TableLayout> layout = recognize_header(*line, prefer_times)) {
      GazeFile file = read_gaze_table(*layout, lines);
      if (file.screen.empty()) file.screen = screen;
      return file;
    }
    screen = calibration_area(*line).value_or(screen);
  }
  if (lines.number() == 0) fail("the file is empty");
  fail(
      "no header with the columns x, y and either frame or time_ms, and not an export from Tobii "
      "Pro Lab, EyeLink, SMI, Gazepoint, Pupil or BIDS");
}

}  // namespace fovea
