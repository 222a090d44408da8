#pragma once

#include <functional>

#include "codec/job/job.h"
#include "codec/job/source.h"
#include "codec/output/container.h"

namespace fovea {

/// Reads through the input's packets and fills in the job's pieces, `may_jump` and `video_bytes`.
/// Pieces are about `piece_seconds` long, or there is one if that is 0. The reader is left
/// anywhere. `scratch` is a file that may be written, and `on_progress` gets the fraction done.
void plan_job(Job& job, Source& source, Container container, double piece_seconds,
              const std::filesystem::path& scratch, const std::function<void(double)>& on_progress);

}  // namespace fovea
