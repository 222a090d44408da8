#include "predictor/density/trainer.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "fovea/shared/fail.h"

namespace fovea::density {
namespace {

std::vector<std::size_t> features_in_use(const Settings& settings) {
  std::vector<std::size_t> indices;
  for (const std::string& name : settings.features) {
    if (std::ranges::count(settings.features, name) > 1) {
      fail<UsageError>("the feature {} is named twice", name);
    }
    indices.push_back(feature_index(name));
  }
  if (indices.empty()) {
    indices.resize(kFeatures.size());
    std::iota(indices.begin(), indices.end(), 0);
  }
  return indices;
}

void check_density_settings(const Settings& settings, std::size_t features) {
  if (settings.picture_side < kLeastPictureSide || settings.picture_side > kMostPictureSide) {
    fail<UsageError>("the picture side must be from {} to {}", kLeastPictureSide, kMostPictureSide);
  }
  const std::vector<double>& weights = settings.weights;
  if (!weights.empty() && weights.size() != features) {
    fail<UsageError>("{} weights were given for {} features", weights.size(), features);
  }
  if (!std::ranges::all_of(weights, [](double w) { return w > 0 && std::isfinite(w); })) {
    fail<UsageError>("each weight must be a positive number");
  }
}

/// The feature's mean score at gaze over its mean score anywhere, in the training clips.
double training_score(const LearnedFeature& learned,
                      const std::array<PatchHistograms, kRadii>& histograms) {
  double at_gaze = 0;
  double anywhere = 0;
  for (int r = 0; r < kRadii; ++r) {
    const cv::Mat1d density = learned.densities[r];
    at_gaze += density.dot(histograms[r].gaze) / cv::sum(histograms[r].gaze)[0];
    anywhere += density.dot(histograms[r].reference) / cv::sum(histograms[r].reference)[0];
  }
  return anywhere > 0 ? at_gaze / anywhere : 1;
}

}  // namespace

DensityTrainer::DensityTrainer(std::span<const WatchedClip> clips, const TrainingSettings& settings)
    : settings_(settings.density),
      combination_(combination_named(settings_.combination)),
      features_(features_in_use(settings_)) {
  check_density_settings(settings_, features_.size());
  clip_counts_ = count_features(clips, settings);
}

FeatureHistograms DensityTrainer::histograms(std::span<const std::size_t> chosen) const {
  FeatureHistograms sum;
  for (const std::size_t clip : chosen) add_histograms(sum, clip_counts_.at(clip));
  return sum;
}

DensityModel DensityTrainer::learn(std::span<const std::size_t> chosen) const {
  const FeatureHistograms counts = histograms(chosen);
  DensityModel model{.picture_side = settings_.picture_side, .combination = combination_};
  double heaviest = 0;
  for (const std::size_t f : features_) {
    LearnedFeature learned{.feature = kFeatures[f]};
    std::ranges::transform(counts[f], learned.densities.begin(), feature_density);
    learned.weight = settings_.weights.empty() ? training_score(learned, counts[f])
                                               : settings_.weights[model.features.size()];
    heaviest = std::max(heaviest, learned.weight);
    model.features.push_back(learned);
  }
  for (LearnedFeature& learned : model.features) learned.weight /= heaviest;
  return model;
}

Model DensityTrainer::fit(std::span<const std::size_t> chosen) const {
  return pack_model(learn(chosen));
}

std::vector<NamedModel> DensityTrainer::fit_variants(std::span<const std::size_t> chosen) const {
  const DensityModel whole = learn(chosen);
  std::vector<NamedModel> variants;
  for (const std::string& name : combination_names()) {
    variants.push_back(
        {name, pack_model({whole.picture_side, combination_named(name), whole.features})});
  }
  for (const LearnedFeature& learned : whole.features) {
    variants.push_back({std::string(learned.feature.name),
                        pack_model({whole.picture_side, whole.combination, {learned}})});
  }
  return variants;
}

std::unique_ptr<Trainer> make_trainer(std::span<const WatchedClip> clips,
                                      const TrainingSettings& settings) {
  return std::make_unique<DensityTrainer>(clips, settings);
}

}  // namespace fovea::density
