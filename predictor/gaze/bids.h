#pragma once

#include "predictor/gaze/gaze_file.h"

namespace fovea {

/// Whether the file is named as BIDS names a recording: *_physio.tsv.gz, or the same unpacked.
bool is_bids_recording(const std::filesystem::path& path);

/// Reads a table without a header by the JSON files beside it.
GazeFile read_bids(const std::filesystem::path& path, TextLines& lines);

}  // namespace fovea
