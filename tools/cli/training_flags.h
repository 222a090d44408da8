#pragma once

#include "predictor/training.h"
#include "tools/cli/command.h"

namespace fovea {

/// The flags that shape a model, for every command that trains one.
void add_training_flags(Command& command, TrainingSettings& settings);

}  // namespace fovea
