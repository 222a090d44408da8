#pragma once

#include <memory>

#include "predictor/predictor.h"

namespace fovea {

using PredictorMaker = std::unique_ptr<Predictor> (*)(const PredictorContext&);

/// Runs copies of a predictor on `spare_threads`, each on a few pictures in a row. The maps are
/// the same, provided that it has no delay and remembers at most the picture before.
std::unique_ptr<Predictor> side_by_side(PredictorMaker make, const PredictorContext& context);

}  // namespace fovea
