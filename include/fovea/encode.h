#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "fovea/error.h"
#include "fovea/settings.h"

namespace fovea {

struct Progress {
  std::int64_t frames = 0;  ///< Encoded by this run, over all passes.
  std::int64_t bytes = 0;   ///< Of video so far.
  double fraction = 0;      ///< Of the job that is done; 0 while the input's length is unknown.
};

/// Called on the caller's thread after each frame. Throw (`Interrupted`, say) to stop the job.
using ProgressCallback = std::function<void(const Progress&)>;

struct EncodeResult {
  std::filesystem::path output;
  std::int64_t frames = 0;
  std::int64_t resumed_frames = 0;  ///< Taken over from an earlier, interrupted run.
  double duration = 0;              ///< Of the video, in seconds.
  std::int64_t input_bytes = 0;     ///< 0 for a pipe.
  std::int64_t output_bytes = 0;
  std::int64_t video_bytes = 0;
  std::vector<std::string> notes;  ///< What was converted or left out, a line each.
};

/// Encodes `input` to foveated HEVC and copies its other streams. "-" is standard input or output;
/// an empty `output` is a name beside the input, in a container that holds all its streams.
/// Nothing appears under the output's name until the file is whole. Throws `Error`.
EncodeResult encode(const std::filesystem::path& input, const std::filesystem::path& output,
                    const EncodeSettings& settings = {}, const ProgressCallback& on_progress = {});

}  // namespace fovea
