#include "codec/job/piece_encoder.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "codec/job/first_pass.h"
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
constexpr double kRehearsalSeconds = 10;  // Half as long leaves a dip, and twice gains little.
/// A resumed second pass has at least this many seconds' bits at the mean rate, or half of all, to
/// win back what was overspent before the break. Bits count, not frames, since endings are cheap.
constexpr double kPaybackSeconds = 30;

std::int64_t at_least_one(double bitrate) {
  return std::max<std::int64_t>(std::llround(bitrate), 1);
}

class NoSink : public VideoSink {
 public:
  void start(const StreamHeaders& /*headers*/) override {}
  void write(const CodedFrame& /*frame*/) override {}
};

class PieceEncoder {
 public:
  PieceEncoder(const Job& job, std::size_t number, std::unique_ptr<Source>& source,
               PieceWriter& file, const ProgressCallback& on_progress)
      : job_(job),
        piece_(job.pieces.at(number)),
        source_(source),
        file_(file),
        on_progress_(on_progress) {}

  void one_pass() {
    double bitrate = job_.settings.bitrate;
    if (piece_.frames > 0 && !source_->reader.deinterlaces()) {
      bitrate = nominal_bitrate(bitrate * piece_.seconds / 8, piece_.frames);
    }
    run({std::llround(bitrate)}, PieceState(file_.state()), file_);
  }

  void two_passes(const std::filesystem::path& stem, std::string identity) {
    NoSink nowhere;
    FirstPass first(stem, std::move(identity),
                    HevcEncoder(source_->track, job_.settings, {}, nowhere).cutree_bytes());
    if (!first.state().whole) {
      const double guess = 8 * budget(piece_.frames, piece_.seconds) / piece_.seconds;
      first.complete([&](const std::filesystem::path& statistics, VideoSink& log) {
        run({at_least_one(guess), 1, statistics}, first.state(), log);
      });
    }
    const PieceState& all = first.state();
    if (all.frames == 0) return;
    const double allowed = budget(all.frames, seconds_of(all));
    const double least_share = std::min(kPaybackSeconds / seconds_of(all), 0.5);
    const PieceState kept = file_.state_within(std::llround(allowed * (1 - least_share)));
    try {
      if (kept.frames > 0 && kept.frames < all.frames) {
        second_pass(first, kept, allowed);
        // Only an excess is worth starting again for. Bits left over mostly mean a simple video.
        if (file_.state().video_bytes < allowed || is_on_target(allowed)) return;
      }
    } catch (const EncoderRefusal&) {
      // Too little is left for the rest.
    }
    second_pass(first, {}, allowed);
  }

 private:
  /// Encodes the frames after those `kept`, again if they miss the target.
  void second_pass(FirstPass& first, const PieceState& kept, double allowed) {
    const std::int64_t frames = first.state().frames - kept.frames;
    const double bytes = allowed - kept.video_bytes;
    const std::filesystem::path statistics = first.statistics_from(kept.frames);
    double bitrate = nominal_bitrate(bytes, frames);
    for (int attempt = 1; attempt <= kMostSecondPasses; ++attempt) {
      file_.go_on_from(kept);
      run({at_least_one(bitrate), 2, statistics}, kept, file_);
      if (is_on_target(allowed) || bytes <= 0) break;
      bitrate *= bytes / (file_.state().video_bytes - kept.video_bytes);
    }
  }

  [[nodiscard]] double seconds_of(const PieceState& state) const {
    return (state.end_pts - state.first_pts) * av_q2d(source_->track.time_base);
  }

  [[nodiscard]] bool is_on_target(double allowed) const {
    return std::abs(file_.state().video_bytes - allowed) <=
           allowed * (job_.settings.size > 0 ? kSizeTolerance : kRateTolerance);
  }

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

  /// Encodes the frames of the piece that come after those `done`.
  void run(EncoderPass pass, const PieceState& done, VideoSink& sink) {
    if (runs_++ > 0)
      source_ = std::make_unique<Source>(job_.input, reader_options_for(job_.settings));
    const VideoTrack& track = source_->track;
    TimeSpan rest = piece_.span;
    if (done.frames > 0) {
      rest.start = (done.end_pts - track.first_pts - 0.5) * av_q2d(track.time_base);
    }
    pass.mid_video = rest.start > 0;
    const double length = piece_.seconds > 0 ? piece_.seconds : source_->reader.format().duration;
    HevcEncoder encoder(track, job_.settings, pass, sink);
    const TimeSpan fed{rest.start - (encoder.rehearses() ? kRehearsalSeconds : 0), rest.end};
    const auto take = [&](const Frame& frame, const QpOffsets& offsets) {
      const double done_to = std::max(frame.time, rest.start);
      const double share = length > 0 ? (done_to - piece_.span.start) / length : 0;
      progress_.fraction = pass.number > 0 ? (pass.number - 1 + share) / 2 : share;
      progress_.bytes = file_.state().video_bytes;
      ++progress_.frames;
      if (on_progress_) on_progress_(progress_);
      if (frame.time < rest.start) {
        encoder.rehearse(frame, offsets);
      } else {
        encoder.encode(frame, offsets);
      }
    };
    source_->predictor_notes = run_pipeline(source_->reader, track, job_.settings, encoder.grid(),
                                            fed, job_.may_jump, take);
    encoder.finish();
  }

  const Job& job_;
  const Piece& piece_;
  std::unique_ptr<Source>& source_;
  PieceWriter& file_;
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
    if (!can_resume(job)) FirstPass::remove(statistics);
    encoder.two_passes(statistics, piece_identity(job, number));
    FirstPass::remove(statistics);
  } else {
    encoder.one_pass();
  }
  file.finish(source->notes());
}

}  // namespace fovea
