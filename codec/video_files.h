#pragma once

#include <filesystem>
#include <string>

namespace fovea {

/// Of ASCII letters only.
std::string lower_case(std::string text);

/// Whether the name ends as those of video files do, in any letter case.
bool has_video_extension(const std::filesystem::path& path);

}  // namespace fovea
