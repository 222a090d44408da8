#pragma once

#include <memory>

#include "codec/job/job.h"
#include "codec/job/piece_file.h"
#include "codec/job/source.h"
#include "fovea/encode.h"

namespace fovea {

/// Encodes what `file` still lacks of a piece, and marks it whole. `source` must be unread; it is
/// opened again for each further pass. Two passes keep their statistics in files named after
/// `statistics`.
void encode_piece(const Job& job, std::size_t number, std::unique_ptr<Source>& source,
                  PieceWriter& file, const std::filesystem::path& statistics,
                  const ProgressCallback& on_progress);

}  // namespace fovea
