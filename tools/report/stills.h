#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "tools/quality/ladder.h"
#include "tools/report/page.h"

namespace fovea {

/// The pictures of a Still for each of the numbered frames. `settings` made the foveated encode.
std::vector<Still> make_stills(const TestClip& clip, const std::filesystem::path& plain,
                               const std::filesystem::path& foveated,
                               const EncodeSettings& settings, std::span<const std::size_t> frames,
                               const EncodeBench& bench);

}  // namespace fovea
