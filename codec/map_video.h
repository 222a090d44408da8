#pragma once

#include <filesystem>
#include <memory>
#include <opencv2/core.hpp>

#include "predictor/predictor.h"

namespace fovea {

/// A map as it is stored: 16-bit grey, linear in density, with its peak at white.
cv::Mat1w to_stored_map(const GazeMap& map);

/// Any predictor that the settings ask for, a map video included.
std::unique_ptr<Predictor> open_predictor(const PredictorSettings& settings,
                                          const PredictorContext& context);

}  // namespace fovea
