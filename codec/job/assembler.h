#pragma once

#include <functional>
#include <vector>

#include "codec/job/job.h"
#include "codec/job/source.h"
#include "codec/output/muxer.h"
#include "codec/pending_file.h"
#include "fovea/encode.h"

namespace fovea {

/// Ends the muxer's output and sums it up. `notes` are those of reading and encoding.
EncodeResult finish_output(Muxer& muxer, const std::filesystem::path& output,
                           std::vector<std::string> notes);

/// Writes the pieces' frames and the input's other streams to `file`, and commits it. Throws unless
/// each piece is whole and begins where the last one ended. `keep_alive` may throw to stop it.
EncodeResult assemble(const Job& job, Source& source,
                      const std::vector<std::filesystem::path>& pieces, PendingFile& file,
                      const std::function<void()>& keep_alive);

}  // namespace fovea
