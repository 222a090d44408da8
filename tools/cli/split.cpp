#include <fmt/core.h>

#include <memory>
#include <nlohmann/json.hpp>

#include "codec/job/plan_folder.h"
#include "tools/cli/commands.h"
#include "tools/cli/encode_flags.h"
#include "tools/cli/encode_report.h"

namespace fovea {
namespace {

struct SplitRequest {
  std::filesystem::path input;
  std::filesystem::path folder;
  EncodeSettings settings;
  double piece_seconds = 60;
  bool json = false;
};

void run_split(const SplitRequest& request) {
  ProgressBar bar("planning");
  const Job job = split_job(request.input, request.folder, request.settings, request.piece_seconds,
                            std::filesystem::read_symlink("/proc/self/exe"),
                            [&](const Progress& progress) { bar.update(progress.fraction); });
  const std::string commands = request.folder / "jobs.txt";
  if (request.json) return print_json({{"jobs", commands}, {"pieces", job.pieces.size()}});
  print_result(printable(fmt::format("{}: {} job{}", commands, job.pieces.size(),
                                     job.pieces.size() == 1 ? "" : "s")) +
               "\n");
}

}  // namespace

void add_split_command(CLI::App& program) {
  const auto request = std::make_shared<SplitRequest>();
  Command command(program, "split", "Plan an encode as jobs for many machines");
  command.option("input", request->input, "The video");
  command.option("-o,--output", request->folder, "The plan's folder, which all machines must see")
      .required();
  command.option("--piece-length", request->piece_seconds, "Seconds of video in a job, roughly");
  add_encode_flags(command, request->settings);
  command.option("--threads", request->settings.threads, "For planning; each job has its own");
  command.flag("--overwrite", request->settings.overwrite, "Replace a plan in that folder");
  command.json_flag(request->json);
  command.on_run([request] { run_split(*request); });
}

}  // namespace fovea
