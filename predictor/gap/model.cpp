#include "predictor/gap/model.h"

#include <fmt/format.h>

#include <algorithm>

#include "fovea/shared/fail.h"
#include "predictor/gap/base.h"
#include "predictor/gap/settings.h"

namespace fovea::gap {
namespace {

constexpr Variant kVariants[] = {{"ORIG", Method::kOriginal},
                                 {"BS", Method::kSmoothing},
                                 {"BS+E", Method::kSmoothing, true},
                                 {"GSM", Method::kGapStructure},
                                 {"GSM+E", Method::kGapStructure, true}};

// Far above any that training gives, and low enough that no sum can overflow.
constexpr float kMostGapWeight = 1e15F;

std::string codebook_name(int scale) {
  return fmt::format("codebook-{}", 2 * kRadii[scale] + 1);
}

cv::Mat1f checked_rows(const Model& model, const std::string& name, int rows, int columns,
                       float least, float most) {
  const std::vector<float>& values = model.array(name, rows * columns);
  if (!std::ranges::all_of(values, [&](float value) { return value >= least && value <= most; })) {
    fail("the model is damaged: '{}' has a value outside {} to {}", name, least, most);
  }
  return cv::Mat1f(values, true).reshape(1, rows);
}

}  // namespace

std::vector<std::string> variant_names() {
  std::vector<std::string> names;
  for (const Variant& variant : kVariants) names.emplace_back(variant.name);
  return names;
}

Variant variant_named(const std::string& name) {
  const auto* variant = std::ranges::find(kVariants, name, &Variant::name);
  if (variant == std::end(kVariants)) {
    fail("gap has no variant called '{}', only {}", name, fmt::join(variant_names(), ", "));
  }
  return *variant;
}

Model pack_model(const GapModel& model) {
  Model packed{.predictor = "gap",
               .labels = {{"base", model.base}, {"variant", std::string(model.variant.name)}}};
  if (model.variant.method == Method::kOriginal) return packed;
  packed.arrays["weights"] = model.weights;
  packed.arrays["linear"] = {static_cast<float>(model.linear)};
  if (model.variant.method == Method::kGapStructure) {
    packed.arrays["cell-step"] = {static_cast<float>(model.cell_step)};
    for (int scale = 0; scale < kScales; ++scale) {
      packed.arrays[codebook_name(scale)] = model.codebooks[scale].reshape(1, 1);
    }
  }
  return packed;
}

GapModel unpack_model(const Model& model) {
  GapModel unpacked{model.label("base"), variant_named(model.label("variant"))};
  if (unpacked.variant.method == Method::kOriginal) return unpacked;

  unpacked.linear = checked_rows(model, "linear", 1, 1, 0, 1)(0) > 0;
  int weights = kSmoothingSigmas.size();
  if (unpacked.variant.method == Method::kGapStructure) {
    unpacked.cell_step = checked_rows(model, "cell-step", 1, 1, 1, kMostCellStep)(0);
    weights = 0;
    for (int scale = 0; scale < kScales; ++scale) {
      const std::string name = codebook_name(scale);
      const int size = std::clamp<int>(model.array(name).size() / kPatternSize, 1, kMostPrimitives);
      unpacked.codebooks[scale] = checked_rows(model, name, size, kPatternSize, 0, 2);
      weights += size;
    }
  }
  unpacked.weights = checked_rows(model, "weights", 1, weights, -kMostGapWeight, kMostGapWeight);
  return unpacked;
}

}  // namespace fovea::gap
