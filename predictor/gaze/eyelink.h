#pragma once

#include "predictor/gaze/gaze_file.h"

namespace fovea {

/// Whether a line is one that only SR Research's edf2asc writes.
bool is_eyelink_line(std::string_view line);

/// Reads the samples of an ASC file, or its fixations if it was converted without samples.
/// `first_line` is the one that `lines` returned last.
GazeFile read_eyelink(std::string_view first_line, TextLines& lines);

}  // namespace fovea
