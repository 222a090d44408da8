#pragma once

#include <memory>

#include "predictor/model_file.h"
#include "predictor/predictor.h"

// The prediction phase of Johannesson (2005), section 5.1.
namespace fovea::density {

/// The thesis's closest grid: 35 pixels, at 30 to the degree.
inline constexpr double kGridSpacingDegrees = 35.0 / 30;

std::unique_ptr<Predictor> make_predictor(const Model& model, const PredictorContext& context);
std::unique_ptr<Predictor> make_built_in_predictor(const PredictorContext& context);

}  // namespace fovea::density
