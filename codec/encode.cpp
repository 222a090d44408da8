#include "fovea/encode.h"

#include "codec/api_errors.h"
#include "codec/job/assembler.h"
#include "codec/job/piece_encoder.h"
#include "codec/job/planner.h"
#include "codec/job/work_folder.h"
#include "codec/settings_check.h"
#include "codec/settings_meaning.h"
#include "fovea/shared/fail.h"

namespace fovea {
namespace {

/// A job that fails with less video than this done leaves no work folder behind.
constexpr double kSecondsWorthKeeping = 10;

class Resumable : public Interrupted {
 public:
  [[nodiscard]] const char* what() const noexcept override {
    return "interrupted; the same command goes on from here";
  }
};

/// A pipe can be read only once, so its other streams are written as they come.
EncodeResult encode_stream(const std::filesystem::path& input, const std::filesystem::path& output,
                           const EncodeSettings& settings, const ProgressCallback& on_progress) {
  if (output.empty()) fail<UsageError>("name the output with -o when the input is a pipe");
  if (takes_two_passes(settings)) fail<UsageError>("--size and --two-pass need files, not pipes");
  const Container container = container_for(output, settings);
  std::optional<PendingFile> file;
  if (!is_pipe(output))
    file.emplace(output, settings.overwrite, files_read(input, settings.predictor));
  ReaderOptions options = reader_options_for(settings);
  options.keep_other_packets = true;
  Source source(input, options);

  Muxer muxer(source.contents(), source.track, {container, file ? file->path() : output, output});
  HevcEncoder encoder(source.track, settings, {settings.bitrate}, muxer);
  const double length = source.reader.format().duration;
  Progress progress;
  source.predictor_notes = run_pipeline(
      source.reader, source.track, settings, encoder.grid(), {}, false,
      [&](Frame& frame, const QpOffsets& offsets) {
        for (PacketPtr& packet : frame.other_packets) muxer.write_other(std::move(packet));
        progress = {progress.frames + 1, muxer.video_bytes(), length > 0 ? frame.time / length : 0};
        on_progress(progress);
        encoder.encode(frame, offsets);
      });
  encoder.finish();
  EncodeResult result = finish_output(muxer, output, source.notes());
  if (file) file->commit();
  return result;
}

/// A job of one piece, in a work folder that outlasts an interruption.
EncodeResult encode_file(const std::filesystem::path& input, std::filesystem::path output,
                         const EncodeSettings& settings, const ProgressCallback& on_progress) {
  if (!output.empty()) container_for(output, settings);  // Wrong usage comes before all else.
  auto source = std::make_unique<Source>(input, reader_options_for(settings));
  if (output.empty()) {
    const std::string name = settings.container.empty()
                                 ? container_name(best_container(source->contents()))
                                 : settings.container;
    output = std::filesystem::path(input).replace_extension(".fovea." + name);
  }
  const std::vector<std::filesystem::path> inputs = files_read(input, settings.predictor);
  check_target(output, settings.overwrite, inputs);
  const X265Parameters usable(source->track, settings, {});  // Before earlier work is dropped.
  Job job{.input = input, .settings = settings, .identity = identify(input, settings)};

  WorkFolder work(output);
  PendingFile file(output, settings.overwrite, inputs, work.path() / "output");
  PieceWriter piece(work.path() / "piece", piece_identity(job, 0));
  const bool can_go_on = can_resume(job);
  if (!can_go_on) piece.go_on_from({});
  const double frames_worth_keeping = kSecondsWorthKeeping * source->reader.format().fps;
  const bool earlier_work = work.is_kept() && !piece.dropped_other_work();
  Progress latest;
  const auto report = [&](const Progress& progress) {
    const bool keep = can_go_on && (earlier_work || progress.frames >= frames_worth_keeping);
    work.keep(keep);
    latest = progress;
    try {
      on_progress(progress);
    } catch (const Interrupted&) {
      if (keep) throw Resumable();
      throw;
    }
  };

  report(latest);
  if (!piece.state().whole) {
    if (piece.resumed_frames() > 0 || settings.bitrate > 0 || settings.size > 0) {
      plan_job(job, *source, container_for(output, settings), 0, work.path() / "scratch",
               [&](double /*fraction*/) { report(latest); });
    }
    encode_piece(job, 0, source, piece, work.path() / "statistics", report);
  }
  EncodeResult result =
      assemble(job, *source, {work.path() / "piece"}, file, [&] { report(latest); });
  work.keep(false);
  result.resumed_frames = piece.resumed_frames();
  if (piece.dropped_other_work()) {
    result.notes.emplace_back(
        "an unfinished encode had another input or settings, and was not used");
  }
  return result;
}

}  // namespace

EncodeResult encode(const std::filesystem::path& input, const std::filesystem::path& output,
                    const EncodeSettings& settings, const ProgressCallback& on_progress) {
  // What the caller's own callback throws must reach the caller as it is.
  bool callback_threw = false;
  const ProgressCallback report = [&](const Progress& progress) {
    try {
      if (on_progress) on_progress(progress);
    } catch (...) {
      callback_threw = true;
      throw;
    }
  };
  try {
    check_settings(settings);
    std::error_code ignored;
    const bool streaming =
        is_pipe(input) || is_pipe(output) || std::filesystem::is_other(input, ignored);
    return streaming ? encode_stream(input, output, settings, report)
                     : encode_file(input, output, settings, report);
  } catch (...) {
    if (callback_threw) throw;
    rethrow_as_error();
  }
}

}  // namespace fovea
