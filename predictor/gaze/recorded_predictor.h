#pragma once

#include <memory>

#include "predictor/gaze/recording.h"
#include "predictor/predictor.h"

namespace fovea {

/// A Gaussian round each point, summed. `sigma` is in picture heights.
GazeMap gaze_density(const FrameGaze& gaze, cv::Size grid, double sigma);

/// Offline foveation: the maps of where recorded viewers did look.
std::unique_ptr<Predictor> make_recorded_predictor(GazeRecording recording,
                                                   const PredictorContext& context);

}  // namespace fovea
