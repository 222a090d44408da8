#pragma once

#include <filesystem>
#include <vector>

#include "fovea/foveator.h"
#include "fovea/settings.h"

namespace fovea {

/// Each throws UsageError for settings that are out of range or contradict each other.
void check_settings(const PredictorSettings& settings);
void check_settings(const EncodeSettings& settings);
void check_settings(const FrameFormat& format, const FoveatorSettings& settings);
void check_batch_settings(const EncodeSettings& settings,
                          const std::vector<std::filesystem::path>& inputs,
                          const std::filesystem::path& output_folder);
void check_split_settings(const EncodeSettings& settings, double piece_seconds);

}  // namespace fovea
