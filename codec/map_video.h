#pragma once

#include <filesystem>
#include <memory>
#include <opencv2/core.hpp>

#include "predictor/predictor.h"

namespace fovea {

/// A map as it is stored: 16-bit grey, linear in density, with its peak at white.
cv::Mat1w to_stored_map(const GazeMap& map);

/// Reads a map for each frame from any grey video.
std::unique_ptr<Predictor> make_map_video_predictor(const std::filesystem::path& path,
                                                    const PredictorContext& context);

}  // namespace fovea
