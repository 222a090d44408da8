#pragma once

#include <nlohmann/json_fwd.hpp>

#include "fovea/encode.h"
#include "tools/cli/console.h"

namespace fovea {

/// Shows speed, time left and size so far on `bar`, and stops the job at Ctrl-C.
ProgressCallback show_on(ProgressBar& bar);

nlohmann::ordered_json result_as_json(const EncodeResult& result);

/// Prints the notes as messages, then the one-line summary or the JSON.
void print_encode_result(const EncodeResult& result, double seconds, bool json);

}  // namespace fovea
