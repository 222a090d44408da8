#include "tools/validation/validation.h"

#include <algorithm>
#include <cmath>
#include <mutex>

#include "predictor/gaze/eye_movement.h"
#include "predictor/parallel.h"
#include "tools/validation/saliency_metrics.h"

namespace fovea {
namespace {

constexpr int kFramesSampledForNegatives = 64;
constexpr std::size_t kMostNegatives = 2000;
/// How far into a clip its gaze is sampled when its container states no length.
constexpr double kAssumedClipSeconds = 10;
constexpr int kLocalNssColumns = 80;
constexpr int kLocalNssRows = 60;

/// By frame, then by kHumanSigmaDegrees.
using HumanScores = std::vector<std::array<double, kHumanSigmaDegrees.size()>>;

/// The gaze on frames spread evenly over the clip.
std::vector<GazePoint> sample_gaze(const WatchedClip& clip) {
  const VideoFormat& format = clip.format;
  const double seconds = format.duration > 0 ? format.duration : kAssumedClipSeconds;
  std::vector<GazePoint> points;
  for (int i = 0; i < kFramesSampledForNegatives; ++i) {
    const double frame = std::floor((i + 0.5) / kFramesSampledForNegatives * seconds * format.fps);
    const FrameGaze gaze = clip.gaze.at({std::llround(frame), frame / format.fps, 1 / format.fps});
    points.insert(points.end(), gaze.begin(), gaze.end());
  }
  return points;
}

/// Equally many points from each clip but one.
std::vector<GazePoint> gaze_elsewhere(const std::vector<std::vector<GazePoint>>& samples,
                                      std::size_t own) {
  std::vector<GazePoint> points;
  cv::RNG random;
  for (std::size_t clip = 0; clip < samples.size(); ++clip) {
    if (clip == own || samples[clip].empty()) continue;
    for (std::size_t i = 0; i <= kMostNegatives / (samples.size() - 1); ++i) {
      points.push_back(samples[clip][random.next() % samples[clip].size()]);
    }
  }
  return points;
}

class ClipScorer {
 public:
  ClipScorer(const WatchedClip& clip, const ValidationSettings& settings,
             std::span<const GazePoint> elsewhere)
      : clip_(clip),
        wants_local_nss_(settings.local_nss),
        judge_(clip.format.aspect, settings.viewing_distance, elsewhere),
        speed_meter_(clip.format, settings.viewing_distance) {}

  ClipScores score(const std::vector<Contestant>& contestants, HumanScores& human_scores) {
    ClipScores scores{clip_.name, {{"center"}}};
    for (const Contestant& contestant : contestants) scores.predictors.push_back({contestant.name});
    scores.predictors.push_back({"human"});
    const auto on_picture = [&](const Picture& picture) {
      const FrameGaze gaze = clip_.gaze.at(picture);
      note_frame(picture, gaze, scores.eye_speeds);
      add_map(judge_.center(), frames_.back(), scores.predictors.front());
      scores.predictors.back().frames.push_back(judge_.score_humans(gaze));
      std::ranges::transform(kHumanSigmaDegrees, human_scores.emplace_back().begin(),
                             [&](double sigma) { return judge_.humans_times_chance(gaze, sigma); });
    };
    play_contestants(clip_, contestants, on_picture,
                     [&](std::size_t contestant, std::size_t frame, const GazeMap& map) {
                       add_map(map, frames_.at(frame), scores.predictors[contestant + 1]);
                     });
    if (!clip_.recorded_as_samples.value_or(speed_meter_.looks_like_samples())) {
      scores.eye_speeds = std::vector<float>();
      for (PredictorScores& each : scores.predictors) each.local_nss = std::vector<LocalNss>();
    }
    return scores;
  }

 private:
  struct WatchedFrame {
    FrameGaze gaze;
    FrameGaze with_speed;
  };

  void note_frame(const FrameTime& time, const FrameGaze& gaze, std::vector<float>& eye_speeds) {
    frames_.push_back({gaze});
    if (!wants_local_nss_) return;
    const std::vector<std::optional<float>> speeds = speed_meter_.push(time, gaze);
    for (std::size_t i = 0; i < gaze.size(); ++i) {
      if (const std::optional<float> speed = speeds[i]) {
        frames_.back().with_speed.push_back(gaze[i]);
        eye_speeds.push_back(*speed);
      }
    }
  }

  void add_map(const GazeMap& map, const WatchedFrame& frame, PredictorScores& scores) const {
    scores.frames.push_back(judge_.score(map, frame.gaze));
    if (frame.with_speed.empty()) return;
    const GazeMap small = resampled(map, {kLocalNssColumns, kLocalNssRows});
    for (const GazePoint& point : frame.with_speed) {
      std::ranges::transform(
          kLocalNssSides, scores.local_nss.emplace_back().begin(),
          [&](int side) { return local_nss(small, cell_of(point, small.size()), side); });
    }
  }

  const WatchedClip& clip_;
  bool wants_local_nss_;
  FrameJudge judge_;
  EyeSpeedMeter speed_meter_;
  std::vector<WatchedFrame> frames_;
};

void choose_human_sigma(const std::vector<HumanScores>& by_clip, Validation& validation) {
  std::array<double, kHumanSigmaDegrees.size()> totals{};
  for (const HumanScores& clip : by_clip) {
    for (const auto& frame : clip) {
      if (!std::isnan(frame[0])) std::ranges::transform(totals, frame, totals.begin(), std::plus());
    }
  }
  const auto best = std::ranges::max_element(totals) - totals.begin();
  validation.human_sigma_degrees = kHumanSigmaDegrees[best];
  for (std::size_t clip = 0; clip < by_clip.size(); ++clip) {
    std::vector<SaliencyScores>& frames = validation.clips[clip].predictors.back().frames;
    for (std::size_t i = 0; i < frames.size(); ++i)
      frames[i][kTimesChance] = by_clip[clip][i][best];
  }
}

}  // namespace

Validation validate(std::span<const WatchedClip> clips, const Contest& contest,
                    const ValidationSettings& settings) {
  std::vector<std::vector<GazePoint>> samples(clips.size());
  std::ranges::transform(clips, samples.begin(), sample_gaze);

  Validation validation{std::vector<ClipScores>(clips.size())};
  std::vector<HumanScores> human_scores(clips.size());
  std::mutex progress_mutex;
  double done = 0;
  parallel_for(clips.size(), [&](std::size_t i) {
    ClipScorer scorer(clips[i], settings, gaze_elsewhere(samples, i));
    validation.clips[i] = scorer.score(contest.contestants(clips[i]), human_scores[i]);
    const std::lock_guard lock(progress_mutex);
    settings.on_progress(++done / clips.size());
  });
  choose_human_sigma(human_scores, validation);
  return validation;
}

}  // namespace fovea
