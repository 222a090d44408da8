#pragma once

#include <memory>
#include <span>
#include <string>

#include "predictor/predictor.h"
#include "predictor/training.h"

namespace fovea {

/// The model that is built in.
Model neural_model();

/// The same, with a user's ONNX network in place of its own.
Model neural_model(std::string onnx);

/// The bytes of the ONNX network that a model uses.
std::string_view neural_network_of(const Model& model);

std::unique_ptr<Predictor> make_neural_predictor(const PredictorContext& context);
std::unique_ptr<Predictor> load_neural_predictor(const Model& model,
                                                 const PredictorContext& context);

/// Refits the last stage; the network stays as it is.
std::unique_ptr<Trainer> make_neural_trainer(std::span<const WatchedClip> clips,
                                             const TrainingSettings& settings);

}  // namespace fovea
