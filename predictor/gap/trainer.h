#pragma once

#include <memory>

#include "predictor/training.h"

namespace fovea::gap {

std::unique_ptr<Trainer> make_trainer(std::span<const WatchedClip> clips,
                                      const TrainingSettings& settings);

}  // namespace fovea::gap
