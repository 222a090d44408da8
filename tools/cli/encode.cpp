#include "fovea/encode.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <nlohmann/json.hpp>

#include "codec/settings_check.h"
#include "fovea/shared/fail.h"
#include "tools/batch.h"
#include "tools/cli/commands.h"
#include "tools/cli/encode_flags.h"
#include "tools/cli/encode_report.h"
#include "tools/table.h"

namespace fovea {
namespace {

struct EncodeRequest {
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path output;
  EncodeSettings settings;
  bool json = false;
};

std::string status_name(BatchItem::Status status) {
  return std::array{"not started", "encoded", "skipped", "failed"}[static_cast<int>(status)];
}

void print_batch(const Batch& batch, bool json) {
  Table table{
      {{"input"}, {"status"}, {"input MB", "{:.2f}"}, {"output MB", "{:.2f}"}, {"remarks"}}};
  nlohmann::ordered_json files = nlohmann::ordered_json::array();
  for (const BatchItem& item : batch.items) {
    const EncodeResult& result = item.result;
    const bool made = !result.output.empty();
    std::string remarks = item.error;
    for (const std::string& note : result.notes) remarks += (remarks.empty() ? "" : "; ") + note;
    table.rows.push_back({printable(item.input.string()), status_name(item.status),
                          made ? result.input_bytes / 1e6 : NAN,
                          made ? result.output_bytes / 1e6 : NAN, printable(remarks)});
    files.push_back({{"input", item.input.string()}, {"status", status_name(item.status)}});
    if (made) files.back().update(result_as_json(result));
    if (!item.error.empty()) files.back()["error"] = item.error;
  }
  if (json) return print_json({{"files", files}, {"passed_over", batch.passed_over}});
  print_result(table_as_text(table));
  if (!batch.passed_over.empty()) {
    print_message(fmt::format(
        "not copied, since hidden or not named as videos: {}{}", batch.passed_over.front().string(),
        batch.passed_over.size() > 1 ? fmt::format(" and {} more", batch.passed_over.size() - 1)
                                     : ""));
  }
}

void encode_many(const EncodeRequest& request) {
  check_batch_settings(request.settings, request.inputs, request.output);
  Batch batch = list_batch(request.inputs, request.output);
  int started = 0;
  try {
    for (BatchItem& item : batch.items) {
      stop_if_signalled();
      ProgressBar bar(fmt::format("{}/{} {}", ++started, batch.items.size(), item.input.string()));
      run_batch_item(item, batch, request.settings, show_on(bar));
    }
  } catch (const Interrupted&) {
    print_batch(batch, request.json);
    throw;
  }
  print_batch(batch, request.json);
  const auto failed =
      std::ranges::count(batch.items, BatchItem::Status::kFailed, &BatchItem::status);
  if (failed > 0) fail("{} of {} files failed", failed, batch.items.size());
}

void run_encode(const EncodeRequest& request) {
  std::error_code ignored;
  if (request.inputs.size() > 1 || std::filesystem::is_directory(request.inputs[0], ignored) ||
      std::filesystem::is_directory(request.output, ignored) ||
      request.output.string().ends_with('/')) {
    return encode_many(request);
  }
  if (request.output == "-") {
    if (request.json) fail<UsageError>("--json and -o - cannot share standard output");
    if (isatty(STDOUT_FILENO) != 0) fail<UsageError>("-o - would write video to the terminal");
  }
  ProgressBar bar;
  const EncodeResult result =
      encode(request.inputs[0], request.output, request.settings, show_on(bar));
  print_encode_result(result, bar.seconds(), request.json);
}

}  // namespace

void add_encode_command(CLI::App& program) {
  const auto request = std::make_shared<EncodeRequest>();
  Command command(program, "encode", "Encode videos to foveated HEVC");
  command.option("input", request->inputs, "A video, several, or a folder; - is standard input");
  command.option(
      "-o,--output", request->output,
      "NAME.mp4, .mov, .mkv or .hevc, a folder, or -; by default INPUT.fovea.mp4 or .mkv");
  add_encode_flags(command, request->settings);
  command.threads_option(request->settings.threads);
  command.overwrite_flag(request->settings.overwrite);
  command.json_flag(request->json);
  command.on_run([request] { run_encode(*request); });
}

}  // namespace fovea
