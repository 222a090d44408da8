#include "codec/video_reader.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "codec/input/decoder.h"
#include "fovea/shared/fail.h"

namespace fovea {
namespace {

constexpr double kHighestFrameRate = 1000;
constexpr double kShortestJumpSeconds = 4;

/// Exact for the stream's own stamps, and fine enough to put a frame between two of them.
AVRational fine_time_base(AVRational base) {
  while (av_q2d(base) > 1e-4) base = av_mul_q(base, {1, 2});
  return base;
}

AVRational nominal_frame_rate(const AVStream& stream) {
  const AVRational average = stream.avg_frame_rate;
  const AVRational base = stream.r_frame_rate;
  const auto usable = [](AVRational rate) {
    return rate.num > 0 && rate.den > 0 && av_q2d(rate) <= kHighestFrameRate;
  };
  // The base rate is the exact one if it is constant, and means little if it is not.
  if (usable(base) && (!usable(average) || std::abs(av_q2d(base) / av_q2d(average) - 1) < 0.01)) {
    return base;
  }
  return usable(average) ? average : AVRational{25, 1};
}

double stated_seconds(const Demuxer& demuxer) {
  const AVStream& video = demuxer.video();
  if (demuxer.format().duration_estimation_method == AVFMT_DURATION_FROM_BITRATE) return 0;
  if (video.duration > 0) return video.duration * av_q2d(video.time_base);
  return std::max<std::int64_t>(demuxer.format().duration, 0) * av_q2d(kMicroseconds);
}

Timeline::Stamp stamp_of(const AVFrame& frame) {
  return frame.pts == AV_NOPTS_VALUE ? Timeline::Stamp() : frame.pts;
}

}  // namespace

int Frame::bit_depth() const {
  return pixel_layout(av->format).comp[0].depth;
}

int Frame::plane_count() const {
  return pixel_layout(av->format).nb_components;
}

cv::Mat Frame::plane(int number) const {
  const AVPixFmtDescriptor& layout = pixel_layout(av->format);
  const int rows = AV_CEIL_RSHIFT(av->height, number > 0 ? layout.log2_chroma_h : 0);
  const int columns = AV_CEIL_RSHIFT(av->width, number > 0 ? layout.log2_chroma_w : 0);
  return {rows, columns, bit_depth() > 8 ? CV_16U : CV_8U, av->data[number],
          static_cast<std::size_t>(av->linesize[number])};
}

VideoReader::VideoReader(const std::filesystem::path& path, const ReaderOptions& options)
    : demuxer_(path, options.salvage),
      options_(options),
      time_base_(fine_time_base(demuxer_.video().time_base)),
      frame_rate_(nominal_frame_rate(demuxer_.video())),
      decoder_(open_decoder(demuxer_.video(), options.threads)),
      conformer_(demuxer_.video(), time_base_, options),
      mid_stream_(demuxer_.is_broadcast()) {
  FramePtr first = next_conformed();
  if (!first) fail("{} holds no frame that can be decoded", path.string());
  if (conformer_.deinterlaces()) frame_rate_.num *= 2;
  last_ticks_ = std::max<std::int64_t>(av_rescale_q(1, av_inv_q(frame_rate_), time_base_), 2);
  timeline_.emplace(last_ticks_);
  first->pts = timeline_->place(stamp_of(*first), {});

  first_ = copy_properties(*first);

  const AVRational pixel = first->sample_aspect_ratio;
  const double seconds = stated_seconds(demuxer_);
  const std::int64_t listed = demuxer_.video().nb_frames;
  format_ = {.width = first->width,
             .height = first->height,
             .aspect = (pixel.num > 0 ? av_q2d(pixel) : 1.0) * first->width / first->height,
             .fps = av_q2d(frame_rate_),
             .duration = seconds,
             .frames = listed > 0 ? listed : std::llround(seconds * av_q2d(frame_rate_))};
  ahead_.push_back(std::move(first));
}

std::vector<std::string> VideoReader::notes() const {
  std::vector<std::string> notes(conformer_.notes().begin(), conformer_.notes().end());
  if (demuxer_.passed_over_damage()) {
    notes.emplace_back("the input is damaged; what could be read of it was kept");
  }
  if (demuxer_.bridged_a_jump()) notes.emplace_back("the input's clock jumps; time runs on there");
  return notes;
}

void VideoReader::damage(const std::string& cause) {
  if (!mid_stream_) demuxer_.report_damage(fmt::format("{} near frame {}", cause, decoded_));
}

void VideoReader::feed_decoder() {
  PacketPtr packet;
  while ((packet = demuxer_.read())) {
    if (packet->stream_index != demuxer_.video().index) {
      if (options_.keep_other_packets) other_packets_.push_back(std::move(packet));
    } else if (packet->size > 0) {  // An empty one only repeats a frame, and would end decoding.
      if (first_dts_ == AV_NOPTS_VALUE) first_dts_ = packet->dts;
      break;
    }
  }
  const int status = avcodec_send_packet(decoder_.get(), packet.get());
  if (status < 0 && status != AVERROR_EOF) damage("the video cannot be decoded");
}

FramePtr VideoReader::decode() {
  FramePtr frame = make_frame();
  while (true) {
    const int status = avcodec_receive_frame(decoder_.get(), frame.get());
    if (status == AVERROR_EOF) return nullptr;
    if (status == 0) break;
    if (status == AVERROR(EAGAIN)) {
      feed_decoder();
    } else {
      damage("the video cannot be decoded");
    }
  }
  if (frame->decode_error_flags != 0 || (frame->flags & AV_FRAME_FLAG_CORRUPT) != 0) {
    damage("the picture is broken");
  } else {
    mid_stream_ = false;
  }
  stamp(*frame);
  return frame;
}

void VideoReader::stamp(AVFrame& frame) {
  AVStream& stream = demuxer_.video();
  const std::int64_t best = frame.best_effort_timestamp;
  if (!first_ && decoded_ == 0) {
    has_pts_ = frame.pts != AV_NOPTS_VALUE;
    // Where there are only decoding times, as in AVI, a frame gets that of a later packet.
    if (!has_pts_ && best != AV_NOPTS_VALUE && first_dts_ != AV_NOPTS_VALUE) {
      decoder_delay_ = best - first_dts_;
    }
  }
  frame.pts = best == AV_NOPTS_VALUE
                  ? best
                  : av_rescale_q(best - decoder_delay_, stream.time_base, time_base_);
  frame.sample_aspect_ratio = av_guess_sample_aspect_ratio(&demuxer_.format(), &stream, &frame);
  // Filters copy this field, so both fields of an interlaced frame get that frame's number.
  frame.opaque = reinterpret_cast<void*>(decoded_++);  // NOLINT(performance-no-int-to-ptr)
}

FramePtr VideoReader::next_conformed() {
  while (true) {
    if (FramePtr frame = conformer_.pull()) return frame;
    if (ended_) return nullptr;
    FramePtr frame = decode();
    ended_ = !frame;
    conformer_.push(std::move(frame));
  }
}

void VideoReader::look_ahead() {
  while (ahead_.size() < 3) {
    FramePtr frame = next_conformed();
    if (!frame) return;
    ahead_.push_back(std::move(frame));
  }
}

double VideoReader::seconds_at(std::int64_t pts) const {
  return static_cast<double>(pts - first_->pts) * time_base_.num / time_base_.den;
}

std::optional<Frame> VideoReader::next() {
  look_ahead();
  if (ahead_.empty()) return std::nullopt;
  Frame frame;
  frame.av = std::move(ahead_.front());
  ahead_.pop_front();
  if (!ahead_.empty()) {
    ahead_[0]->pts = timeline_->place(stamp_of(*ahead_[0]),
                                      ahead_.size() > 1 ? stamp_of(*ahead_[1]) : std::nullopt);
    last_ticks_ = ahead_[0]->pts - frame.av->pts;
  } else if (const std::int64_t stated = stated_duration(*frame.av);
             stated > 0 && !conformer_.deinterlaces()) {
    last_ticks_ = av_rescale_q(stated, demuxer_.video().time_base, time_base_);
  }
  frame.ticks = last_ticks_;
  frame.index = reinterpret_cast<std::intptr_t>(frame.av->opaque);
  frame.time = seconds_at(frame.av->pts);
  frame.duration = frame.ticks * av_q2d(time_base_);
  frame.other_packets = std::exchange(other_packets_, {});
  return frame;
}

/// A demuxer may land later than it was asked to, so this aims further back until it does not.
void VideoReader::jump_before(double time) {
  const AVRational stream_base = demuxer_.video().time_base;
  const std::int64_t start = av_rescale_q(first_->pts, time_base_, stream_base);
  for (double margin = 1;; margin *= 4) {
    const double aim = std::max(time - margin, 0.0);
    demuxer_.seek(start + std::llround(aim / av_q2d(stream_base)));
    avcodec_flush_buffers(decoder_.get());
    conformer_.reset();
    ahead_.clear();
    ended_ = false;
    mid_stream_ = true;
    look_ahead();
    if (!ahead_.empty() && ahead_[0]->pts != AV_NOPTS_VALUE && seconds_at(ahead_[0]->pts) <= time) {
      break;
    }
    if (aim == 0) fail("cannot seek in {}", demuxer_.path().string());
  }
  timeline_.emplace(av_rescale_q(1, av_inv_q(frame_rate_), time_base_));
  timeline_->place(ahead_[0]->pts, {});
  decoded_ = std::llround(seconds_at(ahead_[0]->pts) * format_.fps);
  for (const FramePtr& frame : ahead_) {
    frame->opaque = reinterpret_cast<void*>(decoded_++);  // NOLINT(performance-no-int-to-ptr)
  }
}

void VideoReader::skip_to(double time, bool may_jump) {
  if (ahead_.empty()) return;
  const std::string_view container = demuxer_.format().iformat->name;
  const bool indexed = container.starts_with("mov") || container.starts_with("matroska") ||
                       container == "yuv4mpegpipe";
  if (indexed && has_pts_ && may_jump && !is_pipe(demuxer_.path()) &&
      time - seconds_at(ahead_[0]->pts) > kShortestJumpSeconds) {
    jump_before(time);
  }
  while (!ahead_.empty() && seconds_at(ahead_[0]->pts) < time) next();
}

}  // namespace fovea
