#include "codec/job/piece_encoder.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "codec/settings_meaning.h"
#include "fovea/shared/fail.h"

namespace fovea {
namespace {

/// What a frame costs in a container beside its own bytes: 12 to 40 in MP4, 7 in Matroska.
constexpr double kPackingBytesPerFrame = 20;
// x265 can miss by several percent on a short video, and the second pass is then run again. The
// aim is a little low because a size is usually a limit.
constexpr double kSizeAim = 0.987;
constexpr double kRateTolerance = 0.015;
constexpr double kSizeTolerance = 0.008;
constexpr int kMostSecondPasses = 4;

/// Takes a first pass, whose frames are of no further use.
class PassTally : public VideoSink {
 public:
  void start(const StreamHeaders& /*headers*/) override {}
  void write(const CodedFrame& frame) override {
    ++frames;
    ticks += frame.ticks;
  }

  std::int64_t frames = 0;
  std::int64_t ticks = 0;
};

void remove_statistics(const std::filesystem::path& statistics) {
  for (const char* suffix : {"", ".temp", ".cutree", ".cutree.temp"}) {
    std::error_code ignored;
    std::filesystem::remove(statistics.string() + suffix, ignored);
  }
}

class PieceEncoder {
 public:
  PieceEncoder(const Job& job, std::size_t number, std::unique_ptr<Source>& source,
               PieceWriter& file, const ProgressCallback& on_progress)
      : job_(job),
        piece_(job.pieces.at(number)),
        source_(source),
        file_(file),
        before_(file.state()),
        on_progress_(on_progress) {}

  void one_pass() {
    double bitrate = job_.settings.bitrate;
    if (piece_.frames > 0 && !source_->reader.deinterlaces()) {
      bitrate = nominal_bitrate(bitrate * piece_.seconds / 8, piece_.frames);
    }
    run({std::llround(bitrate)}, file_);
  }

  void two_passes(const std::filesystem::path& statistics) {
    const double guess = 8 * budget(piece_.frames, piece_.seconds) / piece_.seconds;
    PassTally first;
    run({std::max<std::int64_t>(std::llround(guess), 1), 1, statistics}, first);
    if (first.frames == 0) return;

    const double seconds =
        (before_.end_pts - before_.first_pts + first.ticks) * av_q2d(source_->track.time_base);
    const double allowed = budget(before_.frames + first.frames, seconds);
    const double wanted = allowed - before_.video_bytes;
    const double tolerance = allowed * (job_.settings.size > 0 ? kSizeTolerance : kRateTolerance);
    double bitrate = nominal_bitrate(wanted, first.frames);
    for (int attempt = 1;; ++attempt) {
      run({std::max<std::int64_t>(std::llround(bitrate), 1), 2, statistics}, file_);
      const double spent = file_.state().video_bytes - before_.video_bytes;
      if (std::abs(spent - wanted) <= tolerance || attempt == kMostSecondPasses || wanted <= 0)
        break;
      bitrate *= wanted / spent;
      file_.rewind(before_);
    }
  }

 private:
  /// The bytes that the whole piece's frames may take.
  [[nodiscard]] double budget(std::int64_t frames, double seconds) const {
    if (job_.settings.size == 0) return job_.settings.bitrate * seconds / 8;
    const double total =
        std::transform_reduce(job_.pieces.begin(), job_.pieces.end(), 0.0, std::plus(),
                              [](const Piece& piece) { return piece.seconds; });
    const double share = piece_.seconds / total;
    return (job_.video_bytes - (1 - kSizeAim) * job_.settings.size) * share -
           kPackingBytesPerFrame * frames;
  }

  /// x265 believes that frames come at the nominal rate, which a variable rate belies.
  [[nodiscard]] double nominal_bitrate(double bytes, std::int64_t frames) const {
    return 8 * bytes / frames * av_q2d(source_->track.frame_rate);
  }

  void run(const EncoderPass& pass, VideoSink& sink) {
    if (runs_++ > 0)
      source_ = std::make_unique<Source>(job_.input, reader_options_for(job_.settings));
    const VideoTrack& track = source_->track;
    TimeSpan rest = piece_.span;
    if (before_.frames > 0) {
      rest.start = (before_.end_pts - track.first_pts - 0.5) * av_q2d(track.time_base);
    }
    const double length = piece_.seconds > 0 ? piece_.seconds : source_->reader.format().duration;
    HevcEncoder encoder(track, job_.settings, pass, sink);
    source_->predictor_notes = run_pipeline(
        source_->reader, track, job_.settings, rest, job_.may_jump, encoder,
        [&](const Frame& frame) {
          const double done = length > 0 ? (frame.time - piece_.span.start) / length : 0;
          progress_.fraction = pass.number > 0 ? (pass.number - 1 + done) / 2 : done;
          progress_.bytes = file_.state().video_bytes;
          ++progress_.frames;
          if (on_progress_) on_progress_(progress_);
        });
  }

  const Job& job_;
  const Piece& piece_;
  std::unique_ptr<Source>& source_;
  PieceWriter& file_;
  PieceState before_;
  const ProgressCallback& on_progress_;
  Progress progress_;
  int runs_ = 0;
};

}  // namespace

void encode_piece(const Job& job, std::size_t number, std::unique_ptr<Source>& source,
                  PieceWriter& file, const std::filesystem::path& statistics,
                  const ProgressCallback& on_progress) {
  PieceEncoder encoder(job, number, source, file, on_progress);
  if (takes_two_passes(job.settings)) {
    encoder.two_passes(statistics);
    remove_statistics(statistics);
  } else {
    encoder.one_pass();
  }
  file.finish(source->notes());
}

}  // namespace fovea
