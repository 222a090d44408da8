#include "codec/job/plan_folder.h"

#include <fcntl.h>
#include <fmt/format.h>

#include "codec/gaze_stage.h"
#include "codec/job/assembler.h"
#include "codec/job/first_pass.h"
#include "codec/job/piece_encoder.h"
#include "codec/job/planner.h"
#include "codec/job/work_folder.h"
#include "codec/settings_check.h"
#include "codec/settings_meaning.h"
#include "fovea/shared/fail.h"

namespace fovea {
namespace {

namespace fs = std::filesystem;

constexpr const char* kPlanName = "plan.json";
constexpr const char* kCommandsName = "jobs.txt";
constexpr std::size_t kLargestPlanBytes = 16 << 20;

fs::path piece_path(const fs::path& folder, std::size_t index) {
  return folder / fmt::format("piece-{:04}", index + 1);
}

fs::path statistics_path(const fs::path& folder, std::size_t index) {
  return piece_path(folder, index) += ".statistics";
}

std::string shell_word(const std::string& text) {
  if (text.find('\n') != std::string::npos) fail("a plan's path cannot hold a line break");
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

/// Jobs start in any working folder.
void make_absolute(PredictorSettings& settings) {
  for (fs::path* file : {&settings.model, &settings.map}) {
    if (!file->empty()) *file = fs::absolute(*file);
  }
  for (fs::path& file : settings.gaze) file = fs::absolute(file);
}

Job load_job(const fs::path& folder) {
  Job job = parse_job(FileHandle(folder / kPlanName, O_RDONLY).read(kLargestPlanBytes));
  check_settings(job.settings);
  if (identify(job.input, job.settings) != job.identity) {
    fail("the input or the settings have changed since the plan in {} was made", folder.string());
  }
  return job;
}

}  // namespace

Job split_job(const fs::path& input, const fs::path& folder, EncodeSettings settings,
              double piece_seconds, const std::string& program,
              const ProgressCallback& on_progress) {
  check_settings(settings);
  check_split_settings(settings, piece_seconds);
  if (is_pipe(input)) fail<UsageError>("a pipe cannot be split");
  make_absolute(settings.predictor);
  // In one pass x265 starts from a blind guess, which would show at the start of every piece.
  if (settings.bitrate > 0) settings.two_pass = true;
  Source source(input, reader_options_for(settings));
  // Whatever would fail in every job fails here instead.
  const X265Parameters usable(source.track, settings, {});
  const GazeStage predictable(settings.predictor, {source.reader.format()});

  std::error_code error;
  fs::create_directories(folder, error);
  if (error) fail("cannot write {}: {}", folder.string(), error.message());
  const std::vector<fs::path> inputs = files_read(input, settings.predictor);
  PendingFile plan(folder / kPlanName, settings.overwrite, inputs);
  PendingFile commands(folder / kCommandsName, settings.overwrite, inputs);
  const PendingFile scratch(folder / "scratch", true);

  Job job{
      .input = fs::absolute(input), .settings = settings, .identity = identify(input, settings)};
  const Container container = settings.container.empty() ? best_container(source.contents())
                                                         : container_called(settings.container);
  plan_job(job, source, container, piece_seconds, scratch.path(),
           [&](double fraction) { on_progress({.fraction = fraction}); });
  std::string lines;
  for (std::size_t i = 1; i <= job.pieces.size(); ++i) {
    lines +=
        fmt::format("{} piece {} {}\n", shell_word(program), shell_word(fs::absolute(folder)), i);
  }
  plan.commit(serialize_job(job));
  commands.commit(lines);
  return job;
}

std::int64_t run_piece(const fs::path& folder, int number, int threads,
                       const ProgressCallback& on_progress) {
  Job job = load_job(folder);
  job.settings.threads = threads;
  check_settings(job.settings);
  if (number < 1 || number > std::ssize(job.pieces)) {
    fail<UsageError>("the plan has the pieces 1 to {}", job.pieces.size());
  }
  const std::size_t index = number - 1;
  PieceWriter file(piece_path(folder, index), piece_identity(job, index));
  if (!file.state().whole) {
    auto source = std::make_unique<Source>(job.input, reader_options_for(job.settings));
    encode_piece(job, index, source, file, statistics_path(folder, index), on_progress);
  }
  return file.state().frames;
}

EncodeResult join_pieces(const fs::path& folder, const fs::path& output, bool overwrite, bool keep,
                         const ProgressCallback& on_progress) {
  const Job job = load_job(folder);
  container_for(output, job.settings);
  std::vector<fs::path> pieces;
  std::vector<std::size_t> unfinished;
  for (std::size_t i = 0; i < job.pieces.size(); ++i) {
    on_progress({});
    pieces.push_back(piece_path(folder, i));
    if (!read_piece(pieces[i], piece_identity(job, i)).whole) unfinished.push_back(i + 1);
  }
  if (!unfinished.empty()) {
    fail("these pieces are missing or not whole; run their jobs again: {}",
         fmt::join(unfinished, ", "));
  }

  std::vector<fs::path> own_files = pieces;
  own_files.insert(own_files.end(), {folder / kPlanName, folder / kCommandsName});
  std::vector<fs::path> inputs = files_read(job.input, job.settings.predictor);
  inputs.insert(inputs.end(), own_files.begin(), own_files.end());
  Source source(job.input, reader_options_for(job.settings));
  WorkFolder work(output);
  PendingFile file(output, overwrite, inputs, work.path() / "output");
  EncodeResult result = assemble(job, source, pieces, file, [&] { on_progress({}); });
  work.keep(false);
  if (keep) return result;

  // An earlier plan in this folder may have had more pieces, or two passes.
  for (std::size_t i = 0; i < pieces.size() || fs::exists(piece_path(folder, i)); ++i) {
    own_files.push_back(piece_path(folder, i));
    FirstPass::remove(statistics_path(folder, i));
  }
  own_files.push_back(folder);  // It goes only if nothing else is in it.
  for (const fs::path& own : own_files) {
    std::error_code ignored;
    fs::remove(own, ignored);
  }
  return result;
}

}  // namespace fovea
