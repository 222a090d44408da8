#pragma once

#include <memory>

#include "predictor/gap/model.h"
#include "predictor/predictor.h"

namespace fovea::gap {

/// The paper's F (equations 2 and 3) at each cell of a window. It may be negative.
cv::Mat1f gaze_degree(const Slices& slices, const GapModel& model);

std::unique_ptr<Predictor> make_predictor(const Model& model, const PredictorContext& context);

/// GSM+E on itti.
std::unique_ptr<Predictor> make_built_in_predictor(const PredictorContext& context);

}  // namespace fovea::gap
