#include "codec/job/assembler.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "codec/job/piece_file.h"
#include "fovea/shared/fail.h"

namespace fovea {
namespace {

constexpr double kStatedAccuracy = 0.03;

/// Passes frames to the muxer, each after the other streams' packets up to its time.
class Interleaver : public VideoSink {
 public:
  Interleaver(const Job& job, AVRational time_base, Muxer& muxer,
              const std::function<void()>& keep_alive)
      : time_base_(time_base), muxer_(muxer), keep_alive_(keep_alive) {
    if (muxer.has_other_streams()) input_.emplace(job.input, job.settings.salvage);
  }

  void start(const StreamHeaders& headers) override { muxer_.start(headers); }

  void write(const CodedFrame& frame) override {
    keep_alive_();
    read_up_to(frame.pts * av_q2d(time_base_));
    muxer_.write(frame);
  }

  void read_up_to(double seconds) {
    while (input_ && read_seconds_ <= seconds) {
      PacketPtr packet = input_->read();
      if (!packet) return input_.reset();
      if (packet->dts != AV_NOPTS_VALUE) read_seconds_ = packet->dts * av_q2d(packet->time_base);
      muxer_.write_other(std::move(packet));
    }
  }

 private:
  AVRational time_base_;
  Muxer& muxer_;
  const std::function<void()>& keep_alive_;
  std::optional<Demuxer> input_;
  double read_seconds_ = -std::numeric_limits<double>::infinity();
};

void judge_size(const EncodeSettings& settings, EncodeResult& result) {
  if (settings.size > 0 && result.output_bytes > settings.size * (1 + kStatedAccuracy)) {
    fail("x265 cannot fit this video into {} bytes; its nearest was {}", settings.size,
         result.output_bytes);
  }
  const double bitrate = 8 * result.video_bytes / result.duration;
  if (settings.two_pass && settings.bitrate > 0 &&
      std::abs(bitrate / settings.bitrate - 1) > kStatedAccuracy) {
    result.notes.push_back(
        fmt::format("x265 came no nearer to the bitrate than {:.0f} kbit/s", bitrate / 1000));
  }
  if (result.output_bytes > result.input_bytes) {
    const bool by_quality = settings.size == 0 && settings.bitrate == 0;
    result.notes.push_back(fmt::format("the output is larger than the input{}",
                                       by_quality ? "; a higher --crf makes it smaller" : ""));
  }
}

}  // namespace

EncodeResult finish_output(Muxer& muxer, const std::filesystem::path& output,
                           std::vector<std::string> notes) {
  muxer.finish();
  notes.insert(notes.end(), muxer.notes().begin(), muxer.notes().end());
  return {.output = output,
          .frames = muxer.frames(),
          .duration = muxer.video_seconds(),
          .output_bytes = muxer.bytes(),
          .video_bytes = muxer.video_bytes(),
          .notes = std::move(notes)};
}

EncodeResult assemble(const Job& job, Source& source,
                      const std::vector<std::filesystem::path>& pieces, PendingFile& file,
                      const std::function<void()>& keep_alive) {
  Muxer muxer(
      source.contents(), source.track,
      {container_for(file.target(), job.settings), file.path(), file.target(), output_label(job)});
  Interleaver interleaver(job, source.track.time_base, muxer, keep_alive);
  std::vector<std::string> notes;
  std::int64_t next_pts = source.track.first_pts;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const PieceState piece = read_piece(pieces[i], piece_identity(job, i), &interleaver);
    if (!piece.whole) fail("{} is not whole", pieces[i].string());
    if (piece.frames == 0) continue;
    if (piece.first_pts != next_pts)
      fail("{} does not begin where the last piece ends", pieces[i].string());
    next_pts = piece.end_pts;
    for (const std::string& note : piece.notes) {
      if (std::ranges::count(notes, note) == 0) notes.push_back(note);
    }
  }
  interleaver.read_up_to(std::numeric_limits<double>::infinity());

  EncodeResult result = finish_output(muxer, file.target(), notes);
  result.input_bytes = static_cast<std::int64_t>(std::filesystem::file_size(job.input));
  judge_size(job.settings, result);
  if (identify(job.input, job.settings) != job.identity) {
    fail("{} changed during the job", job.input.string());
  }
  file.commit();
  return result;
}

}  // namespace fovea
