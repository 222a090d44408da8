#pragma once

#include <opencv2/core.hpp>
#include <string>
#include <vector>

#include "predictor/density/features.h"
#include "predictor/density/patch.h"
#include "predictor/model_file.h"

namespace fovea::density {

/// How the feature scores are joined. A feature's score is the sum of its four patches' scores,
/// but in kPatchProduct their product: section 5.1 can be read either way.
enum class Combination { kProduct, kSum, kWeightedSum, kPatchProduct };

/// In the order of the enumeration.
std::vector<std::string> combination_names();

/// Throws UsageError for an unknown name.
Combination combination_named(const std::string& name);

struct LearnedFeature {
  Feature feature;
  std::array<cv::Mat1f, kRadii> densities;  ///< By radius. Zero beyond their last bins.
  double weight = 1;                        ///< In the weighted sum.
};

struct DensityModel {
  int picture_side = 0;
  Combination combination = Combination::kProduct;
  std::vector<LearnedFeature> features;
};

Model pack_model(const DensityModel& model);

/// Throws if the model is damaged.
DensityModel unpack_model(const Model& model);

}  // namespace fovea::density
