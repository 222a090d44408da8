#pragma once

#include <memory>

#include "predictor/density/histograms.h"
#include "predictor/density/model.h"
#include "predictor/training.h"

namespace fovea::density {

/// Its variants are those of the thesis's section 5.2: every combination, and each feature
/// alone.
class DensityTrainer : public Trainer {
 public:
  DensityTrainer(std::span<const WatchedClip> clips, const TrainingSettings& settings);

  [[nodiscard]] Model fit(std::span<const std::size_t> chosen) const override;
  [[nodiscard]] std::vector<NamedModel> fit_variants(
      std::span<const std::size_t> chosen) const override;

  /// Summed over the chosen clips.
  [[nodiscard]] FeatureHistograms histograms(std::span<const std::size_t> chosen) const;

 private:
  [[nodiscard]] DensityModel learn(std::span<const std::size_t> chosen) const;

  Settings settings_;
  Combination combination_;
  std::vector<std::size_t> features_;
  std::vector<FeatureHistograms> clip_counts_;
};

std::unique_ptr<Trainer> make_trainer(std::span<const WatchedClip> clips,
                                      const TrainingSettings& settings);

}  // namespace fovea::density
