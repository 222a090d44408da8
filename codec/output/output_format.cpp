#include "codec/output/output_format.h"

#include "fovea/shared/fail.h"

namespace fovea {

OutputFormat::OutputFormat(const char* muxer, const std::filesystem::path& path,
                           const std::filesystem::path& shown_as)
    : failure_("cannot write " + shown_as.string()), io_(open_io(path, AVIO_FLAG_WRITE)) {
  AVFormatContext* context = nullptr;
  // MP4's fast start opens the file again by this name.
  const std::string url = "file:" + path.string();
  check(avformat_alloc_output_context2(&context, nullptr, muxer, url.c_str()), failure_);
  context_.reset(context);
  context->pb = io_.get();
}

AVStream& OutputFormat::add_stream() {
  return *allocated(avformat_new_stream(context_.get(), nullptr));
}

void OutputFormat::start(const std::map<std::string, std::string>& options) {
  Dictionary dictionary(options);
  check(avformat_write_header(context_.get(), dictionary.address()), failure_);
}

void OutputFormat::write(PacketPtr packet, const AVStream& stream, AVRational time_base) {
  av_packet_rescale_ts(packet.get(), time_base, stream.time_base);
  packet->time_base = stream.time_base;
  packet->stream_index = stream.index;
  packet->pos = -1;
  check(av_interleaved_write_frame(context_.get(), packet.get()), failure_);
}

void OutputFormat::finish() {
  check(av_write_trailer(context_.get()), failure_);
  bytes_ = io_->seekable != 0 ? avio_size(io_.get()) : avio_tell(io_.get());
  context_->pb = nullptr;
  check(avio_close(io_.release()), failure_);
}

std::vector<PacketPtr> encode_frame(AVCodecContext& encoder, const AVFrame* frame) {
  const std::string failure = fmt::format("cannot encode {}", encoder.codec->name);
  check(avcodec_send_frame(&encoder, frame), failure);
  std::vector<PacketPtr> packets;
  while (true) {
    PacketPtr packet = make_packet();
    const int status = avcodec_receive_packet(&encoder, packet.get());
    if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return packets;
    check(status, failure);
    packets.push_back(std::move(packet));
  }
}

CodecPtr make_encoder(const char* name) {
  const AVCodec* codec = avcodec_find_encoder_by_name(name);
  if (codec == nullptr) fail("this FFmpeg has no encoder for {}", name);
  return CodecPtr(allocated(avcodec_alloc_context3(codec)));
}

}  // namespace fovea
