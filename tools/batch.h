#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "fovea/encode.h"

namespace fovea {

struct BatchItem {
  enum class Status { kNotStarted, kEncoded, kSkipped, kFailed };

  std::filesystem::path input;
  std::filesystem::path stem;  ///< The output's path, less its extension.
  Status status = Status::kNotStarted;
  EncodeResult result;  ///< For a skipped file, only its name and the two sizes.
  std::string error;
};

struct Batch {
  std::vector<BatchItem> items;
  /// Files in the folders whose names are not those of videos.
  std::vector<std::filesystem::path> passed_over;
};

/// Lists files and, at any depth, folders. Their tree is mirrored under `output_folder`.
Batch list_batch(const std::vector<std::filesystem::path>& inputs,
                 const std::filesystem::path& output_folder);

/// Encodes an item unless its output is there and was made from it. A failure is kept in the item;
/// only Interrupted is thrown.
void run_batch_item(BatchItem& item, const Batch& batch, const EncodeSettings& settings,
                    const ProgressCallback& on_progress);

}  // namespace fovea
