#include "predictor/gaze/alignment.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

namespace fovea {
namespace {

/// In seconds. A sample stands until the next is due, but no longer than this.
constexpr double kLongestSampleHold = 1;
/// In seconds. The fastest trackers take a sample every 0.5 ms.
constexpr double kShortestSampleInterval = 0.0002;

/// "WxH" or "WxH+X+Y", as in X11.
cv::Rect2d parse_geometry(const std::string& text, std::string_view flag,
                          std::string_view example) {
  if (text.empty()) return {};
  // Integers, since a floating-point conversion would read "0x720" as hexadecimal.
  cv::Rect geometry;
  int size_end = 0;
  int end = 0;
  const int fields = std::sscanf(text.c_str(), "%6d%*1[xX]%6d%n%7d%7d%n", &geometry.width,
                                 &geometry.height, &size_end, &geometry.x, &geometry.y, &end);
  if (std::ssize(text) != (fields == 4 ? end : size_end) || geometry.empty()) {
    fail<UsageError>("{} '{}' is not of the form {}", flag, text, example);
  }
  return geometry;
}

/// The video's place, in the units of the file's positions.
cv::Rect2d video_rectangle(const GazeFile& file, const GazePlacement& placement,
                           const VideoFormat& format, std::vector<std::string>& assumed) {
  const cv::Size2d screen = placement.screen.empty() ? file.screen : placement.screen;
  const cv::Rect2d& given = placement.rectangle;
  if (file.in_fractions) {
    if (given.empty()) return {0, 0, 1, 1};
    if (screen.empty()) {
      fail<UsageError>(
          "its positions are shares of the screen, so --gaze-rect needs --gaze-screen");
    }
    return {given.x / screen.width, given.y / screen.height, given.width / screen.width,
            given.height / screen.height};
  }
  if (!given.empty()) return given;
  if (!screen.empty()) {
    assumed.push_back(
        fmt::format("the video filled the {:g}x{:g} screen", screen.width, screen.height));
    return {{0, 0}, screen};
  }
  if (file.clock == GazeClock::kTracker) assumed.emplace_back("positions are the video's pixels");
  return {0, 0, 1.0 * format.width, 1.0 * format.height};
}

/// The typical step between sorted samples that differ in time; 0 if there is none.
double sample_interval(const std::vector<GazeSample>& samples) {
  std::vector<double> steps;
  for (std::size_t i = 1; i < samples.size(); ++i) {
    if (samples[i].time > samples[i - 1].time)
      steps.push_back(samples[i].time - samples[i - 1].time);
  }
  if (steps.empty()) return 0;
  const auto middle = steps.begin() + (std::ssize(steps) - 1) / 2;
  std::ranges::nth_element(steps, middle);
  return *middle;
}

/// Sorts the samples, counts time from `start` and says how long each sample stands.
void move_to_video_clock(std::vector<GazeSample>& samples, GazeClock clock, double start) {
  if (!std::ranges::is_sorted(samples, {}, &GazeSample::time)) {
    std::ranges::stable_sort(samples, {}, &GazeSample::time);
  }
  const double interval = clock == GazeClock::kFrames ? 1 : sample_interval(samples);
  if (interval > 0 && interval < kShortestSampleInterval) {
    fail("its samples are {:.2g} ms apart, which no tracker manages; are the times in seconds?",
         interval * 1000);
  }
  for (GazeSample& sample : samples) {
    sample.time -= start;
    if (sample.duration == 0) sample.duration = std::min(interval, kLongestSampleHold);
  }
}

/// What is learnt of a file's samples while they are placed.
struct GazeSurvey {
  GazeCounts counts;
  double covered = 0;  ///< The most of the clip that one viewer's samples stand for.
  double earliest = HUGE_VAL;
  double latest = -HUGE_VAL;
  cv::Point2f least{HUGE_VALF, HUGE_VALF};
  cv::Point2f most{-HUGE_VALF, -HUGE_VALF};
};

void place_samples(std::vector<GazeSample>& samples, const cv::Rect2d& video, double clip_end,
                   GazeSurvey& survey) {
  double covered = 0;
  double covered_until = 0;
  std::size_t kept = 0;
  for (GazeSample sample : samples) {
    const double end = sample.time + sample.duration;
    const bool before = sample.time < 0 && end <= 0;
    const cv::Point2f seen = sample.position;
    sample.position =
        cv::Point2d((seen.x - video.x) / video.width, (seen.y - video.y) / video.height);
    const bool on_picture = cv::Rect2f(0, 0, 1, 1).contains(sample.position);
    if (before || sample.time >= clip_end) {
      ++survey.counts.outside_clip;
    } else {
      ++(on_picture ? survey.counts.used : survey.counts.off_picture);
      const double until = std::max(covered_until, std::min(end, clip_end));
      covered += until - std::clamp(sample.time, covered_until, until);
      covered_until = until;
      survey.least = {std::min(survey.least.x, seen.x), std::min(survey.least.y, seen.y)};
      survey.most = {std::max(survey.most.x, seen.x), std::max(survey.most.y, seen.y)};
    }
    // Later samples stay, since a container's stated length may be short of the truth.
    if (on_picture && !before) samples[kept++] = sample;
  }
  samples.resize(kept);
  survey.covered = std::max(survey.covered, covered);
}

/// In the units of the clock; infinite if the video does not state it.
double clip_length(const VideoFormat& format, GazeClock clock) {
  const double frames =
      format.frames > 0 ? format.frames : std::round(format.duration * format.fps);
  if (frames <= 0) return HUGE_VAL;
  if (clock == GazeClock::kFrames) return frames;
  return format.duration > 0 ? format.duration : frames / format.fps;
}

/// A long session may hold much else, as long as it is known where in it the clip was shown.
void check_clip_is_hit(const GazeSurvey& survey, GazeClock clock, double clip_end,
                       bool start_is_known) {
  const GazeCounts& counts = survey.counts;
  const std::int64_t inside = counts.used + counts.off_picture;
  if (counts.outside_clip <= inside) return;
  const double wanted = std::isfinite(clip_end) ? clip_end / 2 : 0;
  if (start_is_known && survey.covered > wanted) return;
  const std::string share = fmt::format("{} of {} samples miss the clip", counts.outside_clip,
                                        counts.outside_clip + inside);
  if (clock == GazeClock::kFrames) {
    fail(
        "{}: they are on frames {:.10g} to {:.10g} and it has {:.10g}; is this gaze from another "
        "video, or from a longer cut?",
        share, survey.earliest, survey.latest, clip_end);
  }
  fail(
      "{}: their times run from {:.10g} to {:.10g} ms and it lasts {:.0f} ms; give the time of its "
      "first frame with --gaze-start, or check the unit of time",
      share, survey.earliest * 1000, survey.latest * 1000, clip_end * 1000);
}

void check_picture_is_hit(const GazeSurvey& survey, bool in_fractions, const cv::Rect2d& video) {
  const auto spread = fmt::format("x runs from {:g} to {:g} and y from {:g} to {:g}",
                                  survey.least.x, survey.most.x, survey.least.y, survey.most.y);
  const float farthest = std::max({survey.most.x, survey.most.y, -survey.least.x, -survey.least.y});
  if (!in_fractions && farthest > 0 && farthest < 1.5 && video.width > 8) {
    fail("{}, which look like shares of the picture; give pixels, or add --gaze-rect 1x1+0+0",
         spread);
  }
  const GazeCounts& counts = survey.counts;
  if (counts.off_picture <= counts.used) return;
  fail(
      "{} of {} samples miss the picture: {}, and the video is at {:g}x{:g}{:+g}{:+g}; give its "
      "place and size on the screen with --gaze-rect",
      counts.off_picture, counts.off_picture + counts.used, spread, video.width, video.height,
      video.x, video.y);
}

}  // namespace

GazePlacement gaze_placement(const GazeAlignment& alignment, std::size_t file, std::size_t files) {
  GazePlacement placement{
      .rectangle = parse_geometry(alignment.rectangle, "--gaze-rect", "1280x720+320+180"),
      .screen = parse_geometry(alignment.screen, "--gaze-screen", "1920x1080").size()};
  const std::vector<double>& starts = alignment.start_ms;
  if (starts.empty()) return placement;
  if (starts.size() != 1 && starts.size() != files) {
    fail<UsageError>("--gaze-start has {} times for {} gaze files; give one, or one for each",
                     starts.size(), files);
  }
  placement.start = starts[starts.size() == 1 ? 0 : file] / 1000;
  if (!std::isfinite(*placement.start)) fail<UsageError>("--gaze-start must be a number");
  return placement;
}

std::vector<std::string> align_to_video(GazeFile& file, const GazePlacement& placement,
                                        const VideoFormat& format, GazeCounts& counts) {
  if (file.clock == GazeClock::kFrames && placement.start.value_or(0) != 0) {
    fail<UsageError>("it counts frames, not time, so --gaze-start does not apply");
  }
  std::vector<std::string> assumed;
  const cv::Rect2d video = video_rectangle(file, placement, format, assumed);
  const double clip_end = clip_length(format, file.clock);
  const bool needs_start = file.clock == GazeClock::kTracker && !placement.start;
  bool start_is_known = true;
  GazeSurvey survey;
  for (ViewerSamples& viewer : file.viewers) {
    if (viewer.samples.empty()) continue;
    double start = placement.start.value_or(0);
    if (needs_start) {
      start = viewer.marked_start.value_or(viewer.first_time);
      start_is_known = start_is_known && viewer.marked_start;
    }
    move_to_video_clock(viewer.samples, file.clock, start);
    survey.earliest = std::min(survey.earliest, viewer.samples.front().time + start);
    survey.latest = std::max(survey.latest, viewer.samples.back().time + start);
    place_samples(viewer.samples, video, clip_end, survey);
  }
  if (survey.earliest > survey.latest) {
    if (file.lost == 0) fail("it holds no gaze samples");
    fail("all {} of its samples are lost ones, with no position", file.lost);
  }
  check_clip_is_hit(survey, file.clock, clip_end, start_is_known);
  check_picture_is_hit(survey, file.in_fractions, video);
  if (needs_start) {
    assumed.emplace_back(start_is_known ? "the video began at the start marked in the file"
                                        : "the video began at the first sample");
  }
  counts.used += survey.counts.used;
  counts.lost += file.lost;
  counts.off_picture += survey.counts.off_picture;
  counts.outside_clip += survey.counts.outside_clip;
  return assumed;
}

}  // namespace fovea
