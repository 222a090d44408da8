#pragma once

#include <cstdint>
#include <string>

#include "fovea/settings.h"
#include "tools/cli/command.h"

namespace fovea {

/// A positive number with an optional k, M or G (Ki, Mi or Gi for powers of 1024), and then an
/// optional B. Throws UsageError, which speaks of `flag`.
std::int64_t parse_quantity(const std::string& text, const std::string& flag);

/// --preset, --tune and --x265-params.
void add_x265_flags(Command& command, EncodeSettings& settings);

/// Every flag that shapes the coded video, those above and the predictor's included.
void add_encode_flags(Command& command, EncodeSettings& settings);

}  // namespace fovea
