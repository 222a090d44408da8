#pragma once

#include <filesystem>
#include <vector>

#include "codec/video_reader.h"
#include "fovea/settings.h"

namespace fovea {

/// Whether the settings ask for QP offsets at all.
bool is_foveated(const EncodeSettings& settings);

/// Whether a frame's offsets must not wait for later frames.
bool is_causal(const EncodeSettings& settings);

bool takes_two_passes(const EncodeSettings& settings);

/// How to read a video that is to be encoded.
ReaderOptions reader_options_for(const EncodeSettings& settings);

/// Every file that a job reads, and so must never replace.
std::vector<std::filesystem::path> files_read(const std::filesystem::path& input,
                                              const PredictorSettings& settings);

}  // namespace fovea
