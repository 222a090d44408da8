#include "predictor/gap/gap_predictor.h"

#include <opencv2/imgproc.hpp>
#include <utility>

#include "predictor/gap/base.h"
#include "predictor/gap/fisher.h"
#include "predictor/gap/nmf.h"
#include "predictor/parallel.h"
#include "predictor/saliency.h"

namespace fovea::embedded {
std::string_view gap_model();
}

namespace fovea::gap {
namespace {

constexpr double kLeastLogDensity = -20;  // Against the peak.

/// For two Gaussian classes Fisher's discriminant is the log of their likelihood ratio, so its
/// exponential is the density of gaze.
GazeMap density_of_degree(const cv::Mat1f& degree, bool linear) {
  if (linear) return above_its_least(degree);
  double peak = 0;
  cv::minMaxLoc(degree, nullptr, &peak);
  GazeMap density;
  cv::subtract(degree, peak, density);
  cv::exp(cv::min(cv::max(density, kLeastLogDensity), 0), density);
  return with_unit_mean(density);
}

/// ORIG, BS and BS+E, which need only the frame itself.
class BaselinePredictor : public Predictor {
 public:
  BaselinePredictor(const GapModel& model, const PredictorContext& context)
      : base_(make_base(model.base, context)), weights_(model.weights), linear_(model.linear) {}

  std::vector<GazeMap> push(const Picture& picture) override {
    const GazeMap saliency = base_->push(picture).front();
    if (weights_.empty()) return {above_its_least(saliency)};
    cv::Mat1f sum(saliency.size(), 0.0F);
    for (int i = 0; i < weights_.cols; ++i) {
      if (weights_(i) == 0) continue;
      cv::scaleAdd(smoothed(saliency, kSmoothingSigmas[i]), weights_(i), sum, sum);
    }
    return {density_of_degree(sum, linear_)};
  }

 private:
  std::shared_ptr<Predictor> base_;
  cv::Mat1f weights_;
  bool linear_;
};

/// GSM and GSM+E. Frames between two key frames get a blend of their maps; where there is no later
/// one yet, or none may be waited for, they get the earlier one's.
class GapStructurePredictor : public Predictor {
 public:
  GapStructurePredictor(GapModel model, const PredictorContext& context)
      : model_(std::move(model)), base_(make_base(model_.base, context)), causal_(context.causal) {}

  std::vector<GazeMap> push(const Picture& picture) override {
    windows_.push(picture.time, base_->push(picture).front());
    ++pushed_;
    return ready_maps(!causal_);
  }

  std::vector<GazeMap> finish() override { return ready_maps(false); }

 private:
  std::vector<GazeMap> ready_maps(bool wait) {
    std::vector<GazeMap> maps;
    while (const std::optional<Window> window = windows_.pop(wait)) {
      const GazeMap next = density_of_degree(gaze_degree(window->slices, model_), model_.linear);
      const double span = window->frame - returned_ + 1;
      for (; returned_ < window->frame; ++returned_) {
        const double earlier = (window->frame - returned_) / span;
        cv::addWeighted(key_map_, earlier, next, 1 - earlier, 0, maps.emplace_back());
      }
      maps.push_back(next);
      ++returned_;
      key_map_ = next;
    }
    for (; !wait && returned_ < pushed_; ++returned_) maps.push_back(key_map_);
    return maps;
  }

  GapModel model_;
  std::shared_ptr<Predictor> base_;
  bool causal_;
  WindowStream windows_;
  GazeMap key_map_;
  std::int64_t pushed_ = 0;
  std::int64_t returned_ = 0;
};

}  // namespace

cv::Mat1f gaze_degree(const Slices& slices, const GapModel& model) {
  const int step = model.cell_step;
  const cv::Size size = slices[0].size();
  const cv::Size evaluated = (size + cv::Size(step - 1, step - 1)) / step;
  cv::Mat1f patterns(evaluated.area(), kPatternSize);
  std::array<cv::Mat1f, kScales> found;
  for (int scale = 0; scale < kScales; ++scale) {
    const GapStructures structures(slices, kRadii[scale]);
    parallel_for(evaluated.height, [&](int y) {
      for (int x = 0; x < evaluated.width; ++x) {
        structures.pattern(cv::Point(x, y) * step, patterns[y * evaluated.width + x]);
      }
    });
    found[scale] = activations(patterns, model.codebooks[scale]);
  }
  cv::Mat1f features;
  cv::hconcat(found[0], found[1], features);
  const cv::Mat1f sums(weighted_sums(features, model.weights), true);
  cv::Mat1f degree;
  cv::warpAffine(sums.reshape(1, evaluated.height), degree, cv::Matx23d(step, 0, 0, 0, step, 0),
                 size, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  return degree;
}

std::unique_ptr<Predictor> make_predictor(const Model& model, const PredictorContext& context) {
  GapModel unpacked = unpack_model(model);
  if (unpacked.variant.method == Method::kGapStructure) {
    return std::make_unique<GapStructurePredictor>(std::move(unpacked), context);
  }
  return std::make_unique<BaselinePredictor>(unpacked, context);
}

std::unique_ptr<Predictor> make_built_in_predictor(const PredictorContext& context) {
  return gap::make_predictor(parse_model(embedded::gap_model()), context);
}

}  // namespace fovea::gap
