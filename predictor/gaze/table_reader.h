#pragma once

#include "predictor/gaze/cells.h"
#include "predictor/gaze/table_layout.h"

namespace fovea {

/// Reads the rows that follow a table's header. With no time column, the times count the rows.
GazeFile read_gaze_table(const TableLayout& layout, TextLines& lines);

}  // namespace fovea
