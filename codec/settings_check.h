#pragma once

#include <filesystem>
#include <vector>

#include "fovea/settings.h"

namespace fovea {

/// Each throws UsageError for settings that are out of range or contradict each other.
void check_settings(const PredictorSettings& settings);
void check_settings(const EncodeSettings& settings);

/// Every file that a job reads, and so must never replace.
std::vector<std::filesystem::path> files_read(const std::filesystem::path& input,
                                              const PredictorSettings& settings);

}  // namespace fovea
