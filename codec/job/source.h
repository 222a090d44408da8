#pragma once

#include <optional>

#include "codec/hevc/video_track.h"
#include "codec/input/contents.h"
#include "codec/settings_meaning.h"

namespace fovea {

/// An input that is open for encoding.
struct Source {
  Source(const std::filesystem::path& input, const ReaderOptions& options)
      : reader(input, options), track(describe_track(reader)), salvage_(options.salvage) {}

  /// Found at the first call, which may read the whole file.
  const Contents& contents();

  /// What reading has changed or left out so far.
  [[nodiscard]] std::vector<std::string> notes() const;

  VideoReader reader;
  VideoTrack track;
  std::vector<std::string> predictor_notes;

 private:
  bool salvage_;
  std::optional<Contents> contents_;
};

}  // namespace fovea
