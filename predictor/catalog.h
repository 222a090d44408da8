#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "predictor/predictor.h"
#include "predictor/training.h"

namespace fovea {

std::vector<std::string> predictor_names();

/// The predictor that the settings ask for. A map video is not made here, since it needs a decoder.
std::unique_ptr<Predictor> make_predictor(const PredictorSettings& settings,
                                          const PredictorContext& context);

/// The predictor that a trained model belongs to.
std::unique_ptr<Predictor> make_predictor(const Model& model, const PredictorContext& context);

/// Whether the predictor of that name has a model to train.
bool is_trainable(const std::string& name);

std::unique_ptr<Trainer> make_trainer(std::span<const WatchedClip> clips,
                                      const TrainingSettings& settings);

/// The model of all the clips.
Model train_model(std::span<const WatchedClip> clips, const TrainingSettings& settings);

}  // namespace fovea
