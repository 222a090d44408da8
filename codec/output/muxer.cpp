#include "codec/output/muxer.h"

#include <algorithm>
#include <array>
#include <utility>

#include "codec/hevc/nal.h"
#include "codec/output/metadata.h"
#include "fovea/shared/fail.h"

namespace fovea {
namespace {

/// A file that starts late is moved to zero, as ffmpeg does. Sound may start before zero, since its
/// decoder needs a run-up, but no frame may: MP4 would hide it.
std::int64_t start_shift(const AVFormatContext& source, const VideoTrack& track) {
  const std::int64_t video =
      av_rescale_q_rnd(track.first_pts, track.time_base, kMicroseconds, AV_ROUND_NEAR_INF);
  std::int64_t start = video;
  for (const AVStream* stream : streams_of(source)) {
    if (stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO ||
        stream->start_time == AV_NOPTS_VALUE) {
      continue;
    }
    start = std::min(start, av_rescale_q(stream->start_time, stream->time_base, kMicroseconds));
  }
  return std::min(video, std::max<std::int64_t>(start, 0));
}

std::string name_stream(const AVStream& stream) {
  const AVCodecParameters& codec = *stream.codecpar;
  std::array<char, AV_FOURCC_MAX_STRING_SIZE> fourcc{};
  std::string kind = codec.codec_id != AV_CODEC_ID_NONE
                         ? avcodec_get_name(codec.codec_id)
                         : av_fourcc_make_string(fourcc.data(), codec.codec_tag);
  if (const std::string file = tag(stream.metadata, "filename"); !file.empty()) kind = file;
  const char* type = av_get_media_type_string(codec.codec_type);
  return fmt::format("{} stream {} ({})", type != nullptr ? type : "data", stream.index, kind);
}

void attach_picture(AVStream& stream, const AVStream& picture) {
  const AVCodecID codec = picture.codecpar->codec_id;
  const std::string kind = codec == AV_CODEC_ID_MJPEG ? "jpeg" : avcodec_get_name(codec);
  stream.codecpar->codec_type = AVMEDIA_TYPE_ATTACHMENT;
  stream.codecpar->codec_id = codec;
  stream.disposition = 0;
  set_extra_data(*stream.codecpar, bytes_of(picture.attached_pic));
  av_dict_set(&stream.metadata, "filename", ("cover." + kind).c_str(), AV_DICT_DONT_OVERWRITE);
  av_dict_set(&stream.metadata, "mimetype", ("image/" + kind).c_str(), AV_DICT_DONT_OVERWRITE);
}

void copy_coding(AVStream& stream, const AVStream& from) {
  AVCodecParameters& codec = *stream.codecpar;
  check(avcodec_parameters_copy(&codec, from.codecpar), "cannot copy a stream");
  if (codec.codec_type != AVMEDIA_TYPE_DATA) codec.codec_tag = 0;
  // AVI gives these a block size that other containers misread.
  if (codec.codec_id == AV_CODEC_ID_MP3 || codec.codec_id == AV_CODEC_ID_AC3) codec.block_align = 0;
  stream.time_base = from.time_base;
  stream.sample_aspect_ratio = from.sample_aspect_ratio;
  stream.avg_frame_rate = from.avg_frame_rate;
  for (const auto type : {AV_PKT_DATA_DISPLAYMATRIX, AV_PKT_DATA_AUDIO_SERVICE_TYPE}) {
    if (const auto bytes = side_data(from, type); !bytes.empty())
      add_side_data(stream, type, bytes);
  }
}

}  // namespace

Muxer::Muxer(const Contents& contents, const VideoTrack& track, const MuxTarget& target)
    : target_(target),
      output_(muxer_name(target.container), target.path, target.shown_as),
      time_base_(track.time_base),
      shift_(start_shift(contents.input().format(), track)),
      source_streams_(static_cast<int>(contents.input().format().nb_streams)) {
  const Demuxer& source = contents.input();
  video_ = &output_.add_stream();
  describe_video_stream(*video_, source.video(), track, target.container);
  for (const AVStream* stream : streams_of(source.format())) {
    if (stream != &source.video()) add_other_stream(*stream, contents);
  }
  rescale_timecode(*video_, source.video());
  copy_chapters(output_.context(), source.format(), shift_);
  options_ = copy_tags(output_.context(), source.format(), target.container, notes_);
}

void Muxer::add_other_stream(const AVStream& from, const Contents& contents) {
  const Treatment treatment = treatment_of(from, contents, target_.container);
  const std::string container = container_name(target_.container);
  if (treatment.kind == Treatment::kLeaveOut) {
    const bool unheard =
        from.codecpar->codec_type == AVMEDIA_TYPE_AUDIO && from.codecpar->sample_rate <= 0;
    notes_.push_back(fmt::format(
        "left out: {}, {}", name_stream(from),
        unheard ? "in which no sound was found" : "which " + container + " cannot hold"));
    return;
  }
  if (treatment.kind == Treatment::kRemake) {
    if (const std::string timecode = tag(from.metadata, "timecode"); !timecode.empty()) {
      av_dict_set(&video_->metadata, "timecode", timecode.c_str(), AV_DICT_DONT_OVERWRITE);
    }
    return;
  }
  AVStream& stream = output_.add_stream();
  copy_stream_labels(stream, from, treatment.kind == Treatment::kConvert);
  if (treatment.kind == Treatment::kAttach) return attach_picture(stream, from);

  Route route{&stream};
  if (treatment.kind == Treatment::kCopy) {
    copy_coding(stream, from);
  } else {
    route.converter = from.codecpar->codec_type == AVMEDIA_TYPE_AUDIO
                          ? make_audio_converter(from, treatment.encoder)
                          : make_subtitle_converter(from, treatment.encoder, *video_->codecpar);
    check(avcodec_parameters_from_context(stream.codecpar, &route.converter->encoder()),
          "cannot add a stream");
    stream.time_base = route.converter->encoder().time_base;
    notes_.push_back(fmt::format("{} was converted to {} for {}", name_stream(from),
                                 treatment.encoder, container));
  }
  routes_.emplace(from.index, std::move(route));
}

void Muxer::start(const StreamHeaders& headers) {
  const bool first = headers_.bytes.empty();
  // Another bitrate or another x265 may change them from one run to the next.
  if (!first && parameter_sets(headers.bytes) == parameter_sets(headers_.bytes)) return;
  headers_.bytes = headers.bytes + (target_.label.empty() ? "" : text_sei(target_.label));
  headers_due_ = !first || target_.container == Container::kRawHevc;
  if (!first) return;
  headers_.reorder_delay = headers.reorder_delay;
  video_->codecpar->video_delay = headers.reorder_delay;
  set_extra_data(*video_->codecpar, headers_.bytes);
  output_.start(options_);
}

/// The decoding times are the showing times in order, behind by the reorder delay. Unlike x265's
/// own, that holds across the joins between runs and for the shortest videos.
std::int64_t Muxer::decoding_time(const CodedFrame& frame) {
  if (frames_ == 0) {
    for (int i = 1; i <= headers_.reorder_delay; ++i)
      unused_times_.push(frame.pts - i * frame.ticks);
  }
  unused_times_.push(frame.pts);
  const std::int64_t dts = unused_times_.top();
  unused_times_.pop();
  return dts;
}

void Muxer::write(const CodedFrame& frame) {
  PacketPtr packet =
      make_packet(frame.key && headers_due_ ? headers_.bytes + frame.bytes : frame.bytes);
  // A player may seek to any key frame of a container, but reads a raw stream from its start.
  if (target_.container == Container::kRawHevc) headers_due_ = false;
  const std::int64_t shift = av_rescale_q(shift_, kMicroseconds, time_base_);
  packet->pts = frame.pts - shift;
  packet->dts = decoding_time(frame) - shift;
  packet->duration = frame.ticks;
  if (frame.key) packet->flags |= AV_PKT_FLAG_KEY;
  ++frames_;
  ticks_ += frame.ticks;
  video_bytes_ += packet->size;
  output_.write(std::move(packet), *video_, time_base_);
}

void Muxer::write_other(PacketPtr packet) {
  const int number = packet->stream_index;
  if (number >= source_streams_ && late_streams_.insert(number).second) {
    notes_.push_back(fmt::format("left out: stream {}, which begins in mid-file", number));
  }
  const auto found = routes_.find(number);
  if (found == routes_.end()) return;
  Route& route = found->second;
  if (!route.converter) {
    const auto setup =
        route.stream->codecpar->codec_id == AV_CODEC_ID_AAC ? adts_setup(*packet) : std::nullopt;
    if (setup && std::exchange(route.sound_setup, setup).value_or(*setup) != *setup) {
      fail("the sound changes its channels or rate on the way, which needs the input as a file");
    }
    const AVRational time_base = packet->time_base;
    return send(route, std::move(packet), time_base);
  }
  for (PacketPtr& converted : route.converter->convert(packet.get())) {
    send(route, std::move(converted), route.converter->encoder().time_base);
  }
}

/// Muxers refuse times that are missing or do not advance, so such a packet follows the last.
void Muxer::send(Route& route, PacketPtr packet, AVRational time_base) {
  const AVRational own_base = route.stream->time_base;
  av_packet_rescale_ts(packet.get(), time_base, own_base);
  for (std::int64_t* time : {&packet->pts, &packet->dts}) {
    if (*time != AV_NOPTS_VALUE) *time -= av_rescale_q(shift_, kMicroseconds, own_base);
  }
  const bool first = route.last_dts == AV_NOPTS_VALUE;
  const int reorder_delay = route.stream->codecpar->video_delay;
  if (packet->dts == AV_NOPTS_VALUE) {
    const bool follows = packet->pts == AV_NOPTS_VALUE || (reorder_delay > 0 && !first);
    packet->dts = follows
                      ? route.next_dts
                      : packet->pts - reorder_delay * std::max<std::int64_t>(packet->duration, 1);
  }
  if (!first) {
    const bool may_repeat = target_.container == Container::kMatroska;
    packet->dts = std::max(packet->dts, route.last_dts + (may_repeat ? 0 : 1));
  }
  packet->pts = std::max(packet->pts, packet->dts);
  route.last_dts = packet->dts;
  route.next_dts = packet->dts + packet->duration;
  output_.write(std::move(packet), *route.stream, own_base);
}

void Muxer::finish() {
  for (auto& [number, route] : routes_) {
    if (!route.converter) continue;
    for (PacketPtr& converted : route.converter->convert(nullptr)) {
      send(route, std::move(converted), route.converter->encoder().time_base);
    }
  }
  output_.finish();
}

}  // namespace fovea
