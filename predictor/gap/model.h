#pragma once

#include <array>
#include <opencv2/core.hpp>
#include <string>

#include "predictor/gap/structure.h"
#include "predictor/model_file.h"

namespace fovea::gap {

inline constexpr int kMostPrimitives = 100;
inline constexpr int kMostCellStep = 4;

enum class Method { kOriginal, kSmoothing, kGapStructure };

struct Variant {
  std::string_view name;
  Method method;
  bool by_eye_movement = false;
};

/// Throws if it is not one of variant_names().
Variant variant_named(const std::string& name);

using Codebooks = std::array<cv::Mat1f, kScales>;

struct GapModel {
  std::string base;
  Variant variant;
  /// One row: a weight for each of kSmoothingSigmas, or for each primitive of each codebook. By eye
  /// movement it is the mean of the four types' weights, which gives the mean of their outputs.
  cv::Mat1f weights;
  Codebooks codebooks;
  int cell_step = 1;
  bool linear = false;
};

Model pack_model(const GapModel& model);

/// Throws if the model is damaged.
GapModel unpack_model(const Model& model);

}  // namespace fovea::gap
