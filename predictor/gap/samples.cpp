#include "predictor/gap/samples.h"

#include <algorithm>
#include <deque>
#include <random>
#include <utility>

#include "predictor/gaze/eye_movement.h"

namespace fovea::gap {
namespace {

class WindowSampler {
 public:
  explicit WindowSampler(const Window& window)
      : structures_{GapStructures(window.slices, kRadii[0]),
                    GapStructures(window.slices, kRadii[1])} {
    std::ranges::transform(kSmoothingSigmas, smoothed_.begin(),
                           [&](double sigma) { return smoothed(window.saliency, sigma); });
  }

  [[nodiscard]] CellSample at(cv::Point cell) const {
    CellSample sample{};
    for (int scale = 0; scale < kScales; ++scale) {
      structures_[scale].pattern(cell, sample.patterns[scale].data());
    }
    std::ranges::transform(smoothed_, sample.smoothed.begin(),
                           [&](const cv::Mat1f& map) { return map(cell); });
    return sample;
  }

 private:
  std::array<GapStructures, kScales> structures_;
  std::array<cv::Mat1f, kSmoothingSigmas.size()> smoothed_;
};

class ClipSampler {
 public:
  ClipSampler(const WatchedClip& clip, const TrainingSettings& settings)
      : clip_(clip),
        most_(settings.gap.gaze_points),
        base_(make_base(settings.gap.base, {clip.format, settings.viewing_distance})),
        speed_meter_(clip.format, settings.viewing_distance) {
    // By name, so that a clip's samples do not depend on which others are in the corpus.
    std::vector<std::uint32_t> words(clip.name.begin(), clip.name.end());
    words.push_back(settings.seed);
    std::seed_seq seed(words.begin(), words.end());
    random_.seed(seed);
  }

  std::vector<SamplePair> draw() {
    clip_.play(base_->picture_side(), [&](const Picture& picture) {
      const FrameGaze gaze = clip_.gaze.at(picture);
      waiting_.push_back({gaze, speed_meter_.push(picture, gaze)});
      windows_.push(picture.time, base_->push(picture).front());
      sample_ready_windows(true);
    });
    sample_ready_windows(false);
    if (!clip_.recorded_as_samples.value_or(speed_meter_.looks_like_samples())) {
      for (SamplePair& pair : pairs_) pair.eye_speed.reset();
    }
    return std::move(pairs_);
  }

 private:
  struct MovingGaze {
    FrameGaze points;
    std::vector<std::optional<float>> speeds;
  };

  void sample_ready_windows(bool wait) {
    while (const std::optional<Window> window = windows_.pop(wait)) {
      for (; first_waiting_ < window->frame; ++first_waiting_) waiting_.pop_front();
      sample_window(*window, waiting_.front());
    }
  }

  /// Reservoir sampling, since the number of gaze points is known only at the end.
  void sample_window(const Window& window, const MovingGaze& gaze) {
    std::optional<WindowSampler> sampler;
    for (std::size_t i = 0; i < gaze.points.size(); ++i) {
      ++offered_;
      const std::size_t slot = pairs_.size() < most_ ? pairs_.size() : random_() % offered_;
      if (slot >= most_) continue;
      if (slot == pairs_.size()) pairs_.emplace_back();
      if (!sampler) sampler.emplace(window);
      const cv::Point watched(std::min<int>(gaze.points[i].x * kColumns, kColumns - 1),
                              std::min<int>(gaze.points[i].y * kRows, kRows - 1));
      const int anywhere = random_() % (kColumns * kRows);
      pairs_[slot] = {sampler->at(watched), sampler->at({anywhere % kColumns, anywhere / kColumns}),
                      gaze.speeds[i]};
    }
  }

  const WatchedClip& clip_;
  std::size_t most_;
  std::shared_ptr<Predictor> base_;
  EyeSpeedMeter speed_meter_;
  std::mt19937_64 random_;
  WindowStream windows_;
  std::deque<MovingGaze> waiting_;
  std::int64_t first_waiting_ = 0;
  std::uint64_t offered_ = 0;
  std::vector<SamplePair> pairs_;
};

}  // namespace

std::vector<SamplePair> draw_samples(const WatchedClip& clip, const TrainingSettings& settings) {
  return ClipSampler(clip, settings).draw();
}

}  // namespace fovea::gap
