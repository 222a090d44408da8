#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <opencv2/core/types.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "predictor/gaze/text_lines.h"

namespace fovea {

/// Lines in all the files of one recording: seven hours from a 2000 Hz tracker.
inline constexpr std::int64_t kMaxGazeLines = 50'000'000;
inline constexpr std::size_t kMaxViewers = 10'000;

enum class GazeClock {
  kFrames,   ///< Times are frame numbers.
  kVideo,    ///< Seconds since the first frame.
  kTracker,  ///< Seconds on a clock of the tracker's own.
};

struct GazeSample {
  double time = 0;
  cv::Point2f position;
  float duration = 0;  ///< In seconds, of a fixation; 0 for a single sample.
};

struct ViewerSamples {
  std::string name;  ///< Empty if the file gives none.
  std::vector<GazeSample> samples;
  double first_time = 0;  ///< Of any sample, lost or not.
  double last_time = 0;
  std::optional<double> marked_start;  ///< When the video began, if the file says.
};

/// One file's gaze as it was written: on the tracker's clock and screen, from the top left.
struct GazeFile {
  std::string kind;  ///< Such as "EyeLink ASC".
  GazeClock clock = GazeClock::kTracker;
  bool in_fractions = false;  ///< Positions are shares of the screen, not pixels.
  bool pooled = false;        ///< No viewer is named, and rows of one time are different viewers.
  cv::Size2d screen;          ///< In pixels; empty if the file does not say.
  std::vector<ViewerSamples> viewers;
  std::map<std::string, std::size_t, std::less<>> viewer_places;  ///< In `viewers`, by name.
  std::int64_t lost = 0;

  /// The viewer of that name, who is added if new.
  ViewerSamples& viewer(std::string_view name);

  /// Adds a sample, or counts it as lost if it has no position. `lines` places any error.
  void add(std::string_view viewer_name, double time, std::optional<cv::Point2d> position,
           const TextLines& lines, double duration = 0);
};

/// The mean of the positions that the tracker has for the two eyes.
std::optional<cv::Point2d> mean_of_eyes(std::optional<cv::Point2d> left,
                                        std::optional<cv::Point2d> right);

/// How many of a unit such as "ms" make a second.
std::optional<double> units_per_second(std::string_view unit);

/// Reads a file of any known kind. Where it has both frame numbers and a tracker's times,
/// `prefer_times` chooses.
GazeFile read_gaze_file(const std::filesystem::path& path, bool prefer_times);

}  // namespace fovea
