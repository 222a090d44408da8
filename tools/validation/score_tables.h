#pragma once

#include "tools/table.h"
#include "tools/validation/validation.h"

namespace fovea {

/// A row for each predictor: the mean over clips of each clip's mean over frames.
Table metrics_table(const Validation& validation);

/// A row for each clip and predictor.
Table clips_table(const Validation& validation);

/// Tables 4 to 7 of Johannesson (2005): frames of all clips pooled, against chance and humans.
Table thesis_table(const Validation& validation);

/// Table 1 of Yonetani et al. (2013). Throws if no clip's gaze was recorded as samples.
Table local_nss_table(const Validation& validation);

}  // namespace fovea
