#include "tools/quality/test_clips.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "codec/excerpt.h"
#include "codec/hevc/video_track.h"
#include "codec/pending_file.h"
#include "codec/settings_meaning.h"
#include "fovea/shared/fail.h"
#include "tools/quality/measurement.h"

namespace fovea {
namespace {

/// Six seconds of 1080p at 24 fps, which two cores encode eight times in a few minutes.
constexpr double kSamplePixelBudget = 3e8;
constexpr int kMostDefaultSamples = 8;
constexpr int kFewestDefaultSamples = 3;
constexpr std::int64_t kFewestSampleFrames = 12;

/// In seconds. Where the container does not say, every frame has to be decoded.
double length_of(const std::filesystem::path& video, const VideoFormat& format,
                 const EncodeBench& bench) {
  if (format.duration > 0) return format.duration;
  VideoReader reader(video);
  double length = 0;
  while (const std::optional<Frame> frame = reader.next()) {
    length = frame->time + frame->duration;
    bench.tell("finding the length", 0);
  }
  return length;
}

ExcerptPlan plan_samples(const VideoFormat& format, double length,
                         const SamplingSettings& sampling) {
  std::int64_t frames = std::max<std::int64_t>(std::llround(sampling.seconds * format.fps), 2);
  int samples = sampling.samples.value_or(0);
  if (!sampling.samples) {
    const auto affordable =
        static_cast<std::int64_t>(kSamplePixelBudget / format.width / format.height);
    samples =
        std::clamp<std::int64_t>(affordable / frames, kFewestDefaultSamples, kMostDefaultSamples);
    frames = std::min(frames, std::max(affordable / samples, kFewestSampleFrames));
  }
  const double seconds = frames / format.fps;
  // Samples would save too little of a video that is hardly longer than they are.
  if (samples == 0 || 1.25 * samples * seconds >= length) return {};
  ExcerptPlan plan{.starts = {}, .frames = frames};
  for (int i = 0; i < samples; ++i)
    plan.starts.push_back(length * (i + 0.5) / samples - seconds / 2);
  return plan;
}

std::vector<GazeMap> predict_clip(const TestClip& clip, double viewing_distance,
                                  const EncodeBench& bench) {
  const auto predict = live_prediction({.viewing_distance = viewing_distance}, clip.format);
  std::vector<GazeMap> maps;
  VideoReader reader(clip.video);
  for (bool more = true; more;) {
    const std::optional<Frame> frame = reader.next();
    more = frame.has_value();
    for (const GazeMap& map : predict(more ? &*frame : nullptr)) maps.push_back(map);
    bench.tell("predicting gaze", 0);
  }
  return maps;
}

bool holds_gaze(std::span<const FrameGaze> frames) {
  return !std::ranges::all_of(frames, &FrameGaze::empty);
}

}  // namespace

SampledVideo sample_video(const std::filesystem::path& video, const SamplingSettings& sampling,
                          const EncodeSettings& settings, const std::filesystem::path& folder,
                          const EncodeBench& bench) {
  VideoReader reader(video, reader_options_for(settings));
  const PredictorSettings& watching = settings.predictor;
  std::optional<GazeRecording> gaze;
  if (!watching.gaze.empty()) gaze.emplace(watching.gaze, watching.alignment, reader.format());
  const double length = length_of(video, reader.format(), bench);
  ExcerptPlan plan = plan_samples(reader.format(), length, sampling);
  plan.may_jump = !gaze;

  SampledVideo sampled{.clip = {.name = video.filename().string(), .video = folder / "samples"},
                       .gaze_summary = gaze ? gaze->summary() : ""};
  TestClip& clip = sampled.clip;
  write_excerpt(reader, plan, clip.video, [&](const FrameTime& frame) {
    clip.judges.push_back(gaze ? gaze->at(frame) : FrameGaze());
    bench.tell("taking samples", 0);
  });
  if (gaze && !holds_gaze(clip.judges)) {
    fail("no recorded gaze falls in the samples; take the whole video with --samples 0");
  }
  clip.format = VideoReader(clip.video).format();
  clip.prediction = predict_clip(clip, watching.viewing_distance, bench);
  sampled.description =
      plan.frames == 0 ? fmt::format("all {:.1f} s", length)
                       : fmt::format("{} samples of {:.1f} s from {:.1f} s", plan.starts.size(),
                                     plan.frames / clip.format.fps, length);
  return sampled;
}

TrialClip cut_trial_clip(const std::filesystem::path& video, const std::filesystem::path& gaze,
                         const CutSettings& cut, const std::filesystem::path& folder,
                         const EncodeBench& bench) {
  VideoReader reader(video);
  const VideoFormat& format = reader.format();
  const GazeRecording recording({&gaze, 1}, {}, format);
  // Sides are whole cells, so that every pixel counts in every metric.
  const int rows = std::min(format.height, cut.rows) / kErrorCell * kErrorCell;
  const int columns =
      static_cast<int>(std::nearbyint(1.0 * rows * format.width / format.height / kErrorCell)) *
      kErrorCell;
  const int step = static_cast<int>(std::ceil(format.fps / cut.fps - 0.01));
  ExcerptPlan plan{.step = std::max(step, 1), .size = {columns, rows}};
  plan.frames = std::max<std::int64_t>(
      std::llround(std::floor(cut.seconds * format.fps / plan.step + 1e-6)), 2);

  TrialClip result{.clip = {.name = video.stem().string(), .video = folder / "clip"}};
  write_excerpt(reader, plan, result.clip.video, [&](const FrameTime& frame) {
    FrameGaze& judges = result.clip.judges.emplace_back();
    FrameGaze& guides = result.guides.emplace_back();
    for (const GazePoint& point : recording.at(frame))
      (point.viewer % 2 == 0 ? judges : guides).push_back(point);
    bench.tell("cutting " + result.clip.name, 0);
  });
  if (!holds_gaze(result.clip.judges)) {
    fail("{}: no even-numbered viewer, who could judge, looks at the first {:g} s", gaze.string(),
         cut.seconds);
  }
  result.clip.format = VideoReader(result.clip.video).format();
  return result;
}

std::vector<int> viewers_in(std::span<const FrameGaze> frames) {
  std::set<int> viewers;
  for (const FrameGaze& frame : frames) {
    for (const GazePoint& point : frame) viewers.insert(point.viewer);
  }
  return {viewers.begin(), viewers.end()};
}

void write_guide_file(const TrialClip& clip, std::span<const int> viewers,
                      const std::filesystem::path& path) {
  const VideoFormat& format = clip.clip.format;
  std::string csv = "viewer,frame,x,y\n";
  for (std::size_t frame = 0; frame < clip.guides.size(); ++frame) {
    for (const GazePoint& point : clip.guides[frame]) {
      if (std::ranges::find(viewers, point.viewer) == viewers.end()) continue;
      csv += fmt::format("{},{},{:.1f},{:.1f}\n", point.viewer, frame, point.x * format.width,
                         point.y * format.height);
    }
  }
  PendingFile(path, /*overwrite=*/true).commit(csv);
}

}  // namespace fovea
