#include "tools/cli/ladder_flags.h"

#include <fmt/format.h>

#include <algorithm>

#include "codec/hevc/x265_parameters.h"
#include "codec/settings_check.h"
#include "codec/thread_budget.h"
#include "fovea/shared/fail.h"
#include "tools/cli/encode_flags.h"
#include "tools/quality/arm_result.h"

namespace fovea {

void add_ladder_flags(Command& command, LadderRequest& request) {
  command.option("-o,--output", request.report,
                 "Write a report with curves and pictures: NAME.html");
  command.option("--csv", request.csv, "Also write the figures to this file");
  command.option("--crf,--crfs", request.crfs, "The ladder of CRFs; by default 22,27,32,37")
      .comma_separated();
  add_x265_flags(command, request.encoding);
  command.option("--anchor-preset", request.anchor_preset, "Another preset for plain x265")
      .choices(preset_names());
  command.threads_option(request.encoding.threads);
  command.flag("--overwrite", request.overwrite,
               "Replace the report and the CSV file if they exist");
  command.json_flag(request.json);
}

void settle_ladder_request(LadderRequest& request) {
  for (const double crf : request.crfs) {
    EncodeSettings settings = request.encoding;
    settings.crf = crf;
    check_settings(settings);
  }
  std::ranges::sort(request.crfs);
  if (request.crfs.size() < 2 || std::ranges::adjacent_find(request.crfs) != request.crfs.end()) {
    fail<UsageError>("--crf needs two or more different values, such as 22,27,32,37");
  }
  if (!request.report.empty() &&
      std::filesystem::weakly_canonical(std::filesystem::absolute(request.report)) ==
          std::filesystem::weakly_canonical(std::filesystem::current_path() / request.csv)) {
    fail<UsageError>("-o and --csv name the same file");
  }
  use_threads(request.encoding.threads);
}

LadderOutputs::LadderOutputs(const LadderRequest& request,
                             std::span<const std::filesystem::path> inputs) {
  if (!request.report.empty()) report.emplace(request.report, request.overwrite, inputs);
  if (!request.csv.empty()) csv.emplace(request.csv, request.overwrite, inputs);
}

WatchedBench::WatchedBench(const std::filesystem::path& folder, std::size_t planned_encodes)
    : bench(folder, [this, planned_encodes](const std::string& task, double fraction) {
        progress_.update((bench.encoded() + bench.reused() + fraction) / planned_encodes, task);
      }) {}

std::string result_legend_text() {
  return fmt::format("  {}\n", fmt::join(arm_result_legend(), "\n  "));
}

}  // namespace fovea
