#include "predictor/density/model.h"

#include <fmt/format.h>

#include <algorithm>

#include "fovea/shared/fail.h"
#include "predictor/density/settings.h"

namespace fovea::density {
namespace {

std::string weight_key(const Feature& feature) {
  return fmt::format("{}.weight", feature.name);
}

std::string density_key(const Feature& feature, int radius) {
  return fmt::format("{}.{}deg", feature.name, kRadiusDegrees[radius]);
}

const std::vector<float>& array_within(const Model& model, const std::string& name,
                                       std::size_t size, float low, float high) {
  const std::vector<float>& values = model.array(name, size);
  if (std::ranges::any_of(values, [&](float value) { return value < low || value > high; })) {
    fail("the model is damaged: '{}' holds a value outside {} to {}", name, low, high);
  }
  return values;
}

cv::Mat1f unpack_density(const Model& model, const std::string& key) {
  const std::vector<float>& shape = array_within(model, key + ".shape", 2, 1, kMostBins);
  const cv::Size size(static_cast<int>(shape[1]), static_cast<int>(shape[0]));
  return cv::Mat(array_within(model, key, size.area(), 0, 1), true).reshape(1, size.height);
}

}  // namespace

std::vector<std::string> combination_names() {
  return {"product", "sum", "weighted-sum", "patch-product"};
}

Combination combination_named(const std::string& name) {
  const std::vector<std::string> names = combination_names();
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) {
    fail<UsageError>("no combination is called '{}'; choose from {}", name, fmt::join(names, ", "));
  }
  return static_cast<Combination>(found - names.begin());
}

Model pack_model(const DensityModel& model) {
  Model packed{.predictor = "density"};
  packed.labels["combination"] = combination_names()[static_cast<int>(model.combination)];
  packed.arrays["picture_side"] = {static_cast<float>(model.picture_side)};
  for (const LearnedFeature& learned : model.features) {
    packed.arrays[weight_key(learned.feature)] = {static_cast<float>(learned.weight)};
    for (int r = 0; r < kRadii; ++r) {
      const cv::Mat1f& density = learned.densities[r];
      const std::string key = density_key(learned.feature, r);
      packed.arrays[key].assign(density[0], density[0] + density.total());
      packed.arrays[key + ".shape"] = {static_cast<float>(density.rows),
                                       static_cast<float>(density.cols)};
    }
  }
  return packed;
}

DensityModel unpack_model(const Model& model) {
  DensityModel unpacked;
  unpacked.picture_side = static_cast<int>(
      array_within(model, "picture_side", 1, kLeastPictureSide, kMostPictureSide)[0]);
  unpacked.combination = combination_named(model.label("combination"));
  for (const Feature& feature : kFeatures) {
    if (!model.arrays.contains(weight_key(feature))) continue;
    LearnedFeature learned{.feature = feature};
    learned.weight = array_within(model, weight_key(feature), 1, 0, 1)[0];
    for (int r = 0; r < kRadii; ++r) {
      learned.densities[r] = unpack_density(model, density_key(feature, r));
    }
    unpacked.features.push_back(learned);
  }
  if (unpacked.features.empty()) fail("the model is damaged: it has no features");
  return unpacked;
}

}  // namespace fovea::density
