#pragma once

#include "fovea/settings.h"
#include "tools/cli/command.h"

namespace fovea {

/// --gaze and the flags that align it with the video.
void add_gaze_flags(Command& command, PredictorSettings& settings);

void add_viewing_distance_flag(Command& command, double& viewing_distance);

/// All the flags that choose where gaze maps come from, those above included.
void add_predictor_flags(Command& command, PredictorSettings& settings);

}  // namespace fovea
