#include "codec/job/planner.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "codec/hevc/hevc_encoder.h"
#include "codec/hevc/nal.h"
#include "codec/input/packet_survey.h"
#include "codec/output/muxer.h"
#include "codec/picture_maker.h"
#include "fovea/shared/fail.h"

namespace fovea {
namespace {

constexpr double kCutSearchSeconds = 5;  // On each side of where a piece would end.
constexpr std::size_t kX265KeyInterval = 250;
constexpr int kCutSearchPictureSide = 72;

/// Its times count from the first frame.
struct Survey : PacketSurvey {
  double duration = 0;
};

/// Also gives the other streams' packets to `others`, if that is there.
Survey survey_input(const Job& job, const VideoTrack& track, Muxer* others,
                    const std::function<void()>& keep_alive) {
  Demuxer demuxer(job.input, job.settings.salvage);
  const double step = 1 / av_q2d(track.frame_rate);
  Survey survey{survey_packets(demuxer, step, [&](PacketPtr packet) {
    keep_alive();
    if (others != nullptr && packet->stream_index != demuxer.video().index) {
      others->write_other(std::move(packet));
    }
  })};
  for (double& time : survey.times) time -= track.first_pts * av_q2d(track.time_base);
  survey.duration = survey.times.empty() ? 0 : survey.times.back() + step;
  if (!survey.sound_stamps) survey.duration = std::max(survey.duration, survey.times.size() * step);
  return survey;
}

std::optional<double> find_cut(VideoReader& reader, TimeSpan window, bool may_jump) {
  reader.skip_to(window.start, may_jump);
  PictureMaker pictures(reader.format(), kCutSearchPictureSide);
  // The first pictures only teach the analyzer what is usual here.
  for (int seen = 0; const std::optional<Frame> frame = reader.next(); ++seen) {
    if (pictures.make(*frame).cut && seen > 3) return frame->time;
    if (frame->time >= window.end) break;
  }
  return std::nullopt;
}

std::size_t frames_before(const Survey& survey, double time) {
  return std::ranges::lower_bound(survey.times, time) - survey.times.begin();
}

/// Without a cut, the cheapest place is where x265 would put a key frame anyway.
double key_frame_near(const Survey& survey, double start, double aim) {
  const std::size_t first = frames_before(survey, start);
  const std::size_t length = frames_before(survey, aim) - first;
  const std::size_t intervals = (length + kX265KeyInterval / 2) / kX265KeyInterval;
  const std::size_t frame = first + (intervals > 0 ? intervals * kX265KeyInterval : length + 1);
  return frame < survey.times.size() ? survey.times[frame] : survey.duration;
}

std::int64_t bytes_for_video(const Job& job, std::int64_t other_bytes) {
  if (other_bytes >= job.settings.size) {
    fail("--size leaves nothing for the video: the other streams take {} bytes", other_bytes);
  }
  return job.settings.size - other_bytes;
}

}  // namespace

void plan_job(Job& job, Source& source, Container container, double piece_seconds,
              const std::filesystem::path& scratch,
              const std::function<void(double)>& on_progress) {
  const VideoTrack& track = source.track;
  // What the other streams will weigh is found by writing them, converted and packed as they will
  // be.
  std::optional<Muxer> others;
  if (job.settings.size > 0) {
    others.emplace(source.contents(), track,
                   MuxTarget{container, scratch, scratch, output_label(job)});
    const HevcEncoder for_its_headers(track, job.settings, {}, *others);
    // MP4 would leave out a track without a frame, and its headers with it.
    others->write({text_sei("frame"), track.first_pts, 1, true});
  }
  const Survey survey =
      survey_input(job, track, others ? &*others : nullptr, [&] { on_progress(0); });
  job.may_jump = survey.sound_stamps;
  if (others) {
    others->finish();
    std::filesystem::remove(scratch);
    job.video_bytes = bytes_for_video(job, others->bytes());
  }

  job.pieces = {Piece{}};
  const double reach = std::min(kCutSearchSeconds, piece_seconds / 4);
  const double half_tick = av_q2d(track.time_base) / 2;
  while (piece_seconds > 0) {
    const double start = job.pieces.back().span.start;
    const double aim = start + piece_seconds;
    on_progress(start / survey.duration);
    if (aim + piece_seconds / 4 >= survey.duration) break;
    const std::optional<double> cut =
        find_cut(source.reader, {aim - reach, aim + reach}, job.may_jump);
    const double boundary = cut.value_or(key_frame_near(survey, start, aim)) - half_tick;
    if (boundary >= survey.times.back() || boundary <= start) break;
    job.pieces.back().span.end = boundary;
    job.pieces.push_back({{boundary}});
  }
  for (Piece& piece : job.pieces) {
    const double end = std::min(piece.span.end, survey.duration);
    piece.frames = frames_before(survey, end) - frames_before(survey, piece.span.start - half_tick);
    piece.seconds = end - piece.span.start;
  }
}

}  // namespace fovea
