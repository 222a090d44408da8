#include <fmt/core.h>

#include <memory>

#include "codec/job/plan_folder.h"
#include "tools/cli/commands.h"
#include "tools/cli/encode_report.h"

namespace fovea {
namespace {

struct PieceRequest {
  std::filesystem::path folder;
  int number = 0;
  int threads = 0;
};

}  // namespace

void add_piece_command(CLI::App& program) {
  const auto request = std::make_shared<PieceRequest>();
  Command command(program, "piece", "Run one job of a plan, or what is left of it");
  command.option("plan", request->folder, "The folder that 'fovea split' wrote");
  command.option("number", request->number, "The piece, counted from 1");
  command.threads_option(request->threads);
  command.on_run([request] {
    ProgressBar bar;
    const std::int64_t frames =
        run_piece(request->folder, request->number, request->threads, show_on(bar));
    print_result(fmt::format("piece {}: {} frames\n", request->number, frames));
  });
}

}  // namespace fovea
