#pragma once

#include <memory>

#include "codec/input/contents.h"
#include "codec/job/job.h"
#include "codec/job/piece_file.h"
#include "fovea/encode.h"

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

/// Encodes what `file` still lacks of a piece, and marks it whole. `source` must be unread; it is
/// opened again for each further pass. Two passes keep their statistics in files named after
/// `statistics`.
void encode_piece(const Job& job, std::size_t number, std::unique_ptr<Source>& source,
                  PieceWriter& file, const std::filesystem::path& statistics,
                  const ProgressCallback& on_progress);

}  // namespace fovea
