#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "codec/pending_file.h"
#include "tools/cli/command.h"
#include "tools/cli/console.h"
#include "tools/quality/ladder.h"

// What `compare` and `trial` share.
namespace fovea {

struct LadderRequest {
  std::vector<double> crfs = {22, 27, 32, 37};
  EncodeSettings encoding;
  std::string anchor_preset;
  std::filesystem::path report;
  std::filesystem::path csv;
  bool overwrite = false;
  bool json = false;
};

void add_ladder_flags(Command& command, LadderRequest& request);

/// Puts the CRFs in order. Throws UsageError for settings that no encode could use.
void settle_ladder_request(LadderRequest& request);

/// The files that were asked for, claimed before the work begins.
struct LadderOutputs {
  LadderOutputs(const LadderRequest& request, std::span<const std::filesystem::path> inputs);

  std::optional<PendingFile> report;
  std::optional<PendingFile> csv;
};

/// A bench that shows how far it is.
class WatchedBench {
 public:
  WatchedBench(const std::filesystem::path& folder, std::size_t planned_encodes);

  EncodeBench bench;

 private:
  ProgressBar progress_;
};

/// The meaning of the columns of arm_result_table, to print below one.
std::string result_legend_text();

}  // namespace fovea
