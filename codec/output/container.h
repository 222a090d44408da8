#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "codec/input/contents.h"
#include "fovea/settings.h"

namespace fovea {

enum class Container { kMp4, kMov, kMatroska, kRawHevc };

/// "mp4", "mov", "mkv" and "hevc": the usual extensions too.
std::vector<std::string> container_names();
std::string container_name(Container container);
const char* muxer_name(Container container);

/// By one of those names, or by another extension in use. Throws UsageError for any other.
Container container_called(const std::string& name);

/// The container that the settings or the output's name ask for. Throws UsageError if they differ.
Container container_for(const std::filesystem::path& output, const EncodeSettings& settings);

/// What becomes of a stream other than the main video.
struct Treatment {
  enum Kind {
    kCopy,
    kConvert,
    kAttach,  ///< Cover art that becomes an attached file.
    kRemake,  ///< A chapter or timecode track, which the muxer writes anew from the metadata.
    kLeaveOut
  };
  Kind kind = kCopy;
  const char* encoder = nullptr;  ///< For kConvert.
};

Treatment treatment_of(const AVStream& stream, const Contents& contents, Container container);

/// The container that keeps most of the input as it is; of equals, the one most like the input's.
Container best_container(const Contents& contents);

}  // namespace fovea
