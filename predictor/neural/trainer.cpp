#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "fovea/shared/fail.h"
#include "predictor/center.h"
#include "predictor/neural/last_stage.h"
#include "predictor/neural/neural.h"

namespace fovea {
namespace {

// An example takes about 90 kB.
constexpr std::size_t kExamplesInAll = 2400;
constexpr std::size_t kLeastExamplesPerClip = 8;
constexpr double kExampleSpacing = 0.2;  // Seconds: about one fixation.
constexpr double kGazePointSigma = 0.6;  // Cells: about a tracker's error.

/// Keeps evenly spaced frames of one clip, further apart the longer it turns out to be.
class ExampleCollector {
 public:
  ExampleCollector(const GazeRecording& gaze, std::size_t limit) : gaze_(gaze), limit_(limit) {}

  void add(const std::vector<Moment>& moments) {
    for (const Moment& moment : moments) {
      if (moment.frame.time >= due_) add(moment);
    }
  }

  std::vector<StageExample> take() { return std::move(examples_); }

 private:
  void add(const Moment& moment) {
    GazeMap seen(moment.past.nearest.size(), 0.0F);
    for (const GazePoint& point : gaze_.at(moment.frame)) {
      add_gaussian(seen, {point.x * seen.cols, point.y * seen.rows},
                   {kGazePointSigma, kGazePointSigma});
    }
    const double total = cv::sum(seen(moment.content))[0];
    if (total < 1) return;
    StageExample& example = examples_.emplace_back();
    example.gaze = seen(moment.content) / total;
    gather_cues(moment).convertTo(example.cues, CV_16F);
    due_ = moment.frame.time + spacing_ * 0.99;

    if (examples_.size() > limit_) {
      for (std::size_t i = 0; 2 * i < examples_.size(); ++i) examples_[i] = examples_[2 * i];
      examples_.resize((examples_.size() + 1) / 2);
      spacing_ *= 2;
    }
  }

  const GazeRecording& gaze_;
  std::size_t limit_;
  double spacing_ = kExampleSpacing;
  double due_ = 0;
  std::vector<StageExample> examples_;
};

std::bitset<kCueCount> cues_between(Cue first, Cue last) {
  std::bitset<kCueCount> cues;
  for (int cue = first; cue <= last; ++cue) cues.set(cue);
  return cues;
}

class NeuralTrainer : public Trainer {
 public:
  NeuralTrainer(std::span<const WatchedClip> clips, const TrainingSettings& settings)
      : base_(settings.network.empty() ? neural_model()
                                       : neural_model(read_model_bytes(settings.network))),
        seed_(settings.seed) {
    for (const WatchedClip& clip : clips) {
      MomentStream stream(neural_network_of(base_), clip.format.fps, false);
      ExampleCollector collector(clip.gaze,
                                 std::max(kLeastExamplesPerClip, kExamplesInAll / clips.size()));
      clip.play(kNetworkSide, [&](const Picture& picture) { collector.add(stream.push(picture)); });
      collector.add(stream.finish());
      examples_.push_back(collector.take());
    }
  }

  [[nodiscard]] Model fit(std::span<const std::size_t> chosen) const override {
    return fit_without(chosen, {});
  }

  [[nodiscard]] std::vector<NamedModel> fit_variants(
      std::span<const std::size_t> chosen) const override {
    return {{"all cues", fit(chosen)},
            {"no motion", fit_without(chosen, cues_between(kCueSpeed, kCueDisturbance))},
            {"network and center", fit_without(chosen, cues_between(kCuePast, kCueEdges))}};
  }

 private:
  [[nodiscard]] Model fit_without(std::span<const std::size_t> chosen,
                                  std::bitset<kCueCount> without) const {
    std::vector<std::span<const StageExample>> clips;
    for (const std::size_t clip : chosen) {
      if (!examples_[clip].empty()) clips.emplace_back(examples_[clip]);
    }
    if (clips.empty()) fail("there is no gaze on the picture to learn from");
    Model model = base_;
    model.arrays["stage"] = fit_stage(clips, {.seed = seed_, .without = without});
    return model;
  }

  Model base_;
  std::uint32_t seed_;
  std::vector<std::vector<StageExample>> examples_;
};

}  // namespace

std::unique_ptr<Trainer> make_neural_trainer(std::span<const WatchedClip> clips,
                                             const TrainingSettings& settings) {
  return std::make_unique<NeuralTrainer>(clips, settings);
}

}  // namespace fovea
