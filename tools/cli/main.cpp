#include <CLI/CLI.hpp>
#include <exception>

#include "codec/av.h"
#include "codec/thread_budget.h"
#include "fovea/error.h"
#include "tools/cli/commands.h"
#include "tools/cli/console.h"
#include "tools/cli/self_description.h"

namespace {

constexpr int kFailedJob = 1;
constexpr int kWrongUsage = 2;

int report_failure(const std::string& message, int status) {
  fovea::print_message("fovea: " + message);
  return status;
}

int run_program(int argc, char** argv) {
  CLI::App program("Encodes video to HEVC, spending the bits where people look.", "fovea");
  program.set_version_flag("--version", "fovea " FOVEA_VERSION);
  fovea::add_self_description_flags(program);
  program.require_subcommand(0, 1);
  fovea::add_encode_command(program);
  fovea::add_split_command(program);
  fovea::add_piece_command(program);
  fovea::add_join_command(program);
  fovea::add_predict_command(program);
  fovea::add_train_command(program);
  fovea::add_validate_command(program);
  fovea::add_calibrate_command(program);
  fovea::add_measure_command(program);
  fovea::add_compare_command(program);
  fovea::add_trial_command(program);
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return program.exit(request);
  } catch (const CLI::ParseError& error) {
    return report_failure(std::string(error.what()) + " (see --help)", kWrongUsage);
  }
  if (program.get_subcommands().empty()) {
    std::cerr << program.help();
    return kWrongUsage;
  }
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    fovea::silence_libraries();
    fovea::use_threads(0);
    fovea::watch_signals();
    return run_program(argc, argv);
  } catch (const fovea::UsageError& error) {
    return report_failure(error.what(), kWrongUsage);
  } catch (const std::exception& error) {
    return report_failure(error.what(), kFailedJob);
  }
}
