#pragma once

#include <filesystem>

namespace fovea {

/// Whether the name ends as those of video files do, in any letter case.
bool has_video_extension(const std::filesystem::path& path);

}  // namespace fovea
