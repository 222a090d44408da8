#include <memory>

#include "codec/job/plan_folder.h"
#include "tools/cli/commands.h"
#include "tools/cli/encode_report.h"

namespace fovea {
namespace {

struct JoinRequest {
  std::filesystem::path folder;
  std::filesystem::path output;
  bool keep = false;
  bool overwrite = false;
  bool json = false;
};

}  // namespace

void add_join_command(CLI::App& program) {
  const auto request = std::make_shared<JoinRequest>();
  Command command(program, "join", "Check a plan's pieces and write the finished file");
  command.option("plan", request->folder, "The folder that 'fovea split' wrote");
  command.option("-o,--output", request->output, "NAME.mp4, .mov, .mkv or .hevc").required();
  command.flag("--keep", request->keep, "Keep the plan and its pieces afterwards");
  command.overwrite_flag(request->overwrite);
  command.json_flag(request->json);
  command.on_run([request] {
    ProgressBar bar("joining");
    const EncodeResult result =
        join_pieces(request->folder, request->output, request->overwrite, request->keep,
                    [&](const Progress& progress) { bar.update(progress.fraction); });
    print_encode_result(result, bar.seconds(), request->json);
  });
}

}  // namespace fovea
