#pragma once

#include <filesystem>
#include <string>

#include "codec/job/job.h"
#include "fovea/encode.h"

namespace fovea {

// A plan folder holds a job that several machines share: plan.json, jobs.txt, and the pieces.

/// Plans a job in pieces of about `piece_seconds` and writes it to `folder`. Each line of jobs.txt
/// is a shell command that starts with `program`.
Job split_job(const std::filesystem::path& input, const std::filesystem::path& folder,
              EncodeSettings settings, double piece_seconds, const std::string& program,
              const ProgressCallback& on_progress);

/// Encodes what is missing of one piece, counted from 1, and returns its number of frames.
std::int64_t run_piece(const std::filesystem::path& folder, int number, int threads,
                       const ProgressCallback& on_progress);

/// Writes the output and, unless `keep` is set, removes the plan and its pieces.
EncodeResult join_pieces(const std::filesystem::path& folder, const std::filesystem::path& output,
                         bool overwrite, bool keep, const ProgressCallback& on_progress);

}  // namespace fovea
