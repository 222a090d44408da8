#pragma once

#include <memory>
#include <vector>

#include "predictor/predictor.h"

namespace fovea {

/// A Gaussian of height 1 at the middle of each cell of one axis. All is in cells.
std::vector<float> bell_curve(int cells, double center, double sigma);

/// Adds a Gaussian of height 1. Both arguments are in cells, from the map's top left corner.
void add_gaussian(GazeMap& map, cv::Point2d center, cv::Size2d sigma);

/// Where people look on average, whatever the picture: a little above its middle.
GazeMap center_prior(cv::Size grid);

std::unique_ptr<Predictor> make_center_predictor(const PredictorContext& context);
std::unique_ptr<Predictor> make_flat_predictor(const PredictorContext& context);

}  // namespace fovea
