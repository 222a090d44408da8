#pragma once

#include "predictor/training.h"
#include "tools/cli/command.h"

namespace fovea {

/// The flags that shape a model, for every command that trains one.
void add_training_flags(Command& command, TrainingSettings& settings);

/// Whether any of those flags that only training reads was given.
bool shapes_a_model(const TrainingSettings& settings);

}  // namespace fovea
