#include "codec/input/demuxer.h"

#include <algorithm>
#include <cctype>
#include <utility>

#include "fovea/shared/fail.h"

namespace fovea {
namespace {

constexpr std::int64_t kUnknownAviLength = 1 << 30;  // What a writer to a pipe puts in the header.

/// FFmpeg takes a hint from the extension, but would read patterns and protocols in a whole name.
std::string name_for_probing(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  std::erase_if(extension, [](unsigned char c) { return std::isalnum(c) == 0; });
  return "input." + extension;
}

AVStream* main_video_stream(const AVFormatContext& format) {
  const auto rank = [](const AVStream* stream) {
    return std::pair((stream->disposition & AV_DISPOSITION_DEFAULT) != 0,
                     std::int64_t{stream->codecpar->width} * stream->codecpar->height);
  };
  AVStream* best = nullptr;
  for (AVStream* stream : streams_of(format)) {
    const AVCodecID codec = stream->codecpar->codec_id;
    // FFmpeg offers text files as video of a terminal.
    if (stream->codecpar->codec_type != AVMEDIA_TYPE_VIDEO || codec == AV_CODEC_ID_ANSI ||
        codec == AV_CODEC_ID_BINTEXT || (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0) {
      continue;
    }
    if (best == nullptr || rank(stream) > rank(best)) best = stream;
  }
  return best;
}

}  // namespace

Demuxer::Demuxer(std::filesystem::path path, bool salvage, Probe probe)
    : path_(std::move(path)), salvage_(salvage) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path_, ignored)) fail("{} is a folder", path_.string());
  if (std::filesystem::file_size(path_, ignored) == 0) fail("{} is empty", path_.string());
  open(probe);
  video_ = main_video_stream(*format_);
  if (video_ == nullptr) fail("{} holds no video", path_.string());
  check_index();
}

void Demuxer::open(Probe probe) {
  io_ = open_io(path_, AVIO_FLAG_READ);
  AVFormatContext* format = allocated(avformat_alloc_context());
  format->pb = io_.get();
  errors_.emplace(format);
  // With no protocol allowed, a playlist or a reference can reach neither a file nor a host.
  Dictionary options({{"protocol_whitelist", "none"}, {"scan_all_pmts", "1"}});
  const int opened =
      avformat_open_input(&format, name_for_probing(path_).c_str(), nullptr, options.address());
  const std::string logged = errors_->take();
  if (opened < 0) {
    fail("{} is not a video, or is damaged: {}", path_.string(),
         logged.empty() ? av_message(opened) : logged);
  }
  format_.reset(format);
  if (probe == Probe::kWhole) {
    format->flags |= AVFMT_FLAG_NOBUFFER;
    format->probesize = format->max_analyze_duration = INT64_MAX / 2;
  }
  check(avformat_find_stream_info(format, nullptr), "cannot read " + path_.string());
}

bool Demuxer::is_broadcast() const {
  return (format_->iformat->flags & (AVFMT_TS_DISCONT | AVFMT_NOTIMESTAMPS)) != 0;
}

void Demuxer::report_damage(const std::string& cause) {
  if (io_->seekable == 0 && std::string_view(format_->iformat->name).starts_with("mov")) {
    fail("this MP4 or MOV is cut short or has its index at the end, which a pipe cannot serve");
  }
  if (!salvage_) {
    fail("{} is damaged or cut short: {}", is_pipe(path_) ? "the input" : path_.string(), cause);
  }
  damaged_ = true;
}

/// Finds a cut-off file before any time is spent on it.
void Demuxer::check_index() {
  const std::int64_t size = io_->seekable != 0 ? avio_size(io_.get()) : 0;
  for (AVStream* stream : streams_of(*format_)) {
    const int entries = avformat_index_get_entries_count(stream);
    if (size <= 0 || entries == 0) continue;
    const AVIndexEntry& last = *avformat_index_get_entry(stream, entries - 1);
    if (last.pos + last.size > size) report_damage("its index points past the end of the file");
  }
}

/// These containers end quietly wherever they are cut.
void Demuxer::check_end() {
  const std::string_view container = format_->iformat->name;
  // An AVI file that is whole has a duration equal to its frame count, even if it ends in drops.
  if (container == "avi" && io_->seekable != 0 && video_->duration < video_->nb_frames &&
      video_end_ < video_->nb_frames && video_->nb_frames < kUnknownAviLength) {
    report_damage(fmt::format("it has {} of its {} frames", video_end_, video_->nb_frames));
  }
  if (container == "yuv4mpegpipe" && video_end_byte_ > 0 &&
      avio_tell(io_.get()) > video_end_byte_) {
    report_damage("its last frame is incomplete");
  }
  const double stated = format_->duration * av_q2d(kMicroseconds);
  if ((container == "flv" || container == "asf") && end_seconds_ < 0.9 * stated - 1) {
    report_damage(fmt::format("it ends after {:.1f} of its {:.1f} seconds", end_seconds_, stated));
  }
}

PacketPtr Demuxer::read() {
  PacketPtr packet = make_packet();
  const int status = av_read_frame(format_.get(), packet.get());
  const std::string logged = errors_->take();
  if (io_->error < 0 && io_->error != AVERROR_EOF)
    check(io_->error, "cannot read " + path_.string());
  if (!logged.empty() && !is_broadcast()) report_damage(logged);
  if (status < 0) {
    if (status != AVERROR_EOF) report_damage(av_message(status));
    check_end();
    return nullptr;
  }
  // In a broadcast stream the flag also marks a harmless splice; ClockBridge tells them apart.
  if ((packet->flags & AV_PKT_FLAG_CORRUPT) != 0 && !is_broadcast()) {
    report_damage("a packet is incomplete");
  }
  const AVStream& stream = *format_->streams[packet->stream_index];
  packet->time_base = stream.time_base;
  const bool steady = &stream == video_ || stream.codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
  if ((format_->iformat->flags & AVFMT_TS_DISCONT) != 0 && !clock_.pass(*packet, steady)) {
    report_damage("packets are missing");
  }
  if (packet->dts != AV_NOPTS_VALUE) {
    const std::int64_t end = packet->dts + packet->duration;
    end_seconds_ = std::max(end_seconds_, end * av_q2d(packet->time_base));
    if (packet->stream_index == video_->index) {
      video_end_ = end;
      video_end_byte_ = packet->pos + packet->size;
    }
  }
  return packet;
}

void Demuxer::seek(std::int64_t timestamp) {
  check(av_seek_frame(format_.get(), video_->index, timestamp, AVSEEK_FLAG_BACKWARD),
        "cannot seek in " + path_.string());
  errors_->take();
}

}  // namespace fovea
