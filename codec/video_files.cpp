#include "codec/video_files.h"

#include <algorithm>
#include <string_view>

#include "fovea/shared/text.h"

namespace fovea {

bool has_video_extension(const std::filesystem::path& path) {
  static constexpr std::string_view kExtensions[] = {
      ".264",  ".3gpp", ".m1v", ".m2p", ".ogm",  ".tod", ".vro",  ".265",  ".3g2",  ".3gp", ".asf",
      ".avi",  ".divx", ".dv",  ".f4v", ".flv",  ".gif", ".h264", ".h265", ".hevc", ".ivf", ".m2t",
      ".m2ts", ".m2v",  ".m4v", ".mkv", ".mod",  ".mov", ".mp4",  ".mpeg", ".mpg",  ".mts", ".mxf",
      ".nut",  ".ogv",  ".qt",  ".rm",  ".rmvb", ".ts",  ".vob",  ".webm", ".wmv",  ".wtv", ".y4m"};
  return std::ranges::count(kExtensions, lower_case(path.extension().string())) > 0;
}

}  // namespace fovea
