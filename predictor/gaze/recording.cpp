#include "predictor/gaze/recording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "predictor/gaze/alignment.h"
#include "predictor/gaze/cells.h"

namespace fovea {
namespace {

/// In seconds: times that were rounded to milliseconds still find their frame.
constexpr double kTimeRounding = 0.001;

/// Runs `action`, and puts the file's name before any error from it.
template <typename Action>
void about_gaze_file(const std::filesystem::path& path, const Action& action) {
  try {
    action();
  } catch (const UsageError& error) {
    fail<UsageError>("{}: {}", path.string(), error.what());
  } catch (const Error& error) {
    fail("{}: {}", path.string(), error.what());
  }
}

/// Counting lines is far quicker than parsing them, and takes no memory.
void check_line_limit(std::span<const std::filesystem::path> files) {
  std::int64_t total = 0;
  for (const std::filesystem::path& path : files) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored))
      continue;  // A pipe can be read only once.
    about_gaze_file(path, [&] {
      for (TextLines lines(path); lines.next();) {
        if (++total > kMaxGazeLines) {
          fail("the gaze has more than the limit of {} lines; cut it to the video", kMaxGazeLines);
        }
      }
    });
  }
}

/// Gives the second sample of each time to a second viewer, and so on.
std::vector<ViewerSamples> separate_pooled_viewers(const std::vector<GazeSample>& samples) {
  std::vector<ViewerSamples> viewers;
  std::size_t repeat = 0;
  for (std::size_t i = 0; i < samples.size(); ++i) {
    repeat = i > 0 && samples[i].time == samples[i - 1].time ? repeat + 1 : 0;
    if (repeat == kMaxViewers) fail("more than the limit of {} rows for one moment", kMaxViewers);
    if (repeat == viewers.size()) viewers.emplace_back();
    viewers[repeat].samples.push_back(samples[i]);
  }
  return viewers;
}

/// The viewer's own number where that is still free; else -1.
int claim_viewer_number(const std::string& name, std::set<int>& taken) {
  const double number = whole_text_number(name).value_or(-1);
  const bool usable = number >= 0 && number < 1e9 && number == std::floor(number);
  return usable && taken.insert(static_cast<int>(number)).second ? static_cast<int>(number) : -1;
}

/// The middle one of the frame's samples.
const GazeSample* sample_on_frame(const std::vector<GazeSample>& samples, std::int64_t index) {
  const auto first = std::ranges::lower_bound(samples, 1.0 * index, {}, &GazeSample::time);
  const auto last = std::ranges::upper_bound(samples, 1.0 * index, {}, &GazeSample::time);
  return first == last ? nullptr : &first[(last - first) / 2];
}

/// The sample that stands in the middle of the frame's time on screen, or else one from that time.
const GazeSample* sample_during(const std::vector<GazeSample>& samples, const FrameTime& frame) {
  const double middle = frame.time + frame.duration / 2;
  const auto next = std::ranges::upper_bound(samples, middle, {}, &GazeSample::time);
  if (next != samples.begin()) {
    const GazeSample& last = next[-1];
    if (last.time + last.duration > middle || last.time >= frame.time - kTimeRounding) return &last;
  }
  const bool soon =
      next != samples.end() && next->time < frame.time + frame.duration - kTimeRounding;
  return soon ? &*next : nullptr;
}

}  // namespace

struct GazeRecording::Track {
  int viewer = 0;
  bool counts_frames = false;
  std::vector<GazeSample> samples;  ///< In the order of time, as shares of the picture.
};

GazeRecording::GazeRecording(std::span<const std::filesystem::path> files,
                             const GazeAlignment& alignment, const VideoFormat& format) {
  check_line_limit(files);
  std::vector<Track> tracks;
  std::set<int> taken;
  std::set<std::string> kinds;
  std::set<std::string> assumed;
  GazeCounts counts;
  for (std::size_t i = 0; i < files.size(); ++i) {
    const GazePlacement placement = gaze_placement(alignment, i, files.size());
    about_gaze_file(files[i], [&] {
      GazeFile file = read_gaze_file(files[i], placement.start.has_value());
      for (std::string& phrase : align_to_video(file, placement, format, counts)) {
        assumed.insert(std::move(phrase));
      }
      kinds.insert(file.kind);
      if (file.pooled) file.viewers = separate_pooled_viewers(file.viewers[0].samples);
      for (ViewerSamples& viewer : file.viewers) {
        tracks.push_back({claim_viewer_number(viewer.name, taken), file.clock == GazeClock::kFrames,
                          std::move(viewer.samples)});
      }
    });
  }
  int unused = 0;
  for (Track& track : tracks) {
    if (track.viewer >= 0) continue;
    while (taken.contains(unused)) ++unused;
    track.viewer = unused++;
  }
  std::erase_if(tracks, [](const Track& track) { return track.samples.empty(); });
  std::ranges::sort(tracks, {}, &Track::viewer);

  summary_ = fmt::format(
      "gaze ({}): {} viewer{}, {} samples used, {} lost, {} off the picture, {} outside the clip",
      fmt::join(kinds, "; "), tracks.size(), tracks.size() == 1 ? "" : "s", counts.used,
      counts.lost, counts.off_picture, counts.outside_clip);
  if (!assumed.empty()) summary_ += fmt::format("; assuming that {}", fmt::join(assumed, " and "));
  tracks_ = std::make_shared<const std::vector<Track>>(std::move(tracks));
}

FrameGaze GazeRecording::at(const FrameTime& frame) const {
  FrameGaze gaze;
  for (const Track& track : *tracks_) {
    const GazeSample* sample = track.counts_frames ? sample_on_frame(track.samples, frame.index)
                                                   : sample_during(track.samples, frame);
    if (sample != nullptr) gaze.push_back({track.viewer, sample->position.x, sample->position.y});
  }
  return gaze;
}

std::vector<int> GazeRecording::viewers() const {
  std::vector<int> numbers;
  numbers.reserve(tracks_->size());
  for (const Track& track : *tracks_) numbers.push_back(track.viewer);
  return numbers;
}

}  // namespace fovea
