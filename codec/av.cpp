#include "codec/av.h"

#include <algorithm>
#include <array>

#include "fovea/shared/fail.h"

#define FOVEA_FFMPEG_7 (LIBAVFORMAT_VERSION_MAJOR >= 61)

namespace fovea {

std::string av_message(int code) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(code, text.data(), text.size());
  return text.data();
}

int check(int code, std::string_view what) {
  if (code < 0) fail("{}: {}", what, av_message(code));
  return code;
}

FramePtr make_frame() {
  return FramePtr(allocated(av_frame_alloc()));
}

FramePtr make_frame(int width, int height, int pixel_format) {
  FramePtr frame = make_frame();
  frame->width = width;
  frame->height = height;
  frame->format = pixel_format;
  check(av_frame_get_buffer(frame.get(), 0), "cannot allocate a picture");
  return frame;
}

FramePtr copy_properties(const AVFrame& frame) {
  FramePtr copy = make_frame();
  check(av_frame_copy_props(copy.get(), &frame), "cannot copy a frame");
  copy->width = frame.width;
  copy->height = frame.height;
  copy->format = frame.format;
  return copy;
}

PacketPtr make_packet() {
  return PacketPtr(allocated(av_packet_alloc()));
}

PacketPtr make_packet(std::string_view bytes) {
  PacketPtr packet = make_packet();
  check(av_new_packet(packet.get(), static_cast<int>(bytes.size())), "cannot allocate a packet");
  std::ranges::copy(bytes, packet->data);
  return packet;
}

Dictionary::Dictionary(const std::map<std::string, std::string>& entries) {
  for (const auto& [key, value] : entries) av_dict_set(&entries_, key.c_str(), value.c_str(), 0);
}

std::string tag(const AVDictionary* tags, const char* key) {
  const AVDictionaryEntry* entry = av_dict_get(tags, key, nullptr, 0);
  return entry != nullptr ? entry->value : "";
}

IoPtr open_io(const std::filesystem::path& path, int flags) {
  const std::string url = is_pipe(path) ? "pipe:" : "file:" + path.string();
  AVIOContext* io = nullptr;
  check(avio_open(&io, url.c_str(), flags),
        fmt::format("cannot {} {}", flags == AVIO_FLAG_READ ? "read" : "write", path.string()));
  return IoPtr(io);
}

void set_extra_data(AVCodecParameters& codec, std::string_view bytes) {
  av_freep(&codec.extradata);
  codec.extradata = static_cast<std::uint8_t*>(
      allocated(av_mallocz(bytes.size() + AV_INPUT_BUFFER_PADDING_SIZE)));
  codec.extradata_size = static_cast<int>(bytes.size());
  std::ranges::copy(bytes, codec.extradata);
}

std::span<const std::uint8_t> side_data(const AVStream& stream, AVPacketSideDataType type) {
#if FOVEA_FFMPEG_7
  const AVPacketSideData* found = av_packet_side_data_get(
      stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, type);
  if (found == nullptr) return {};
  return {found->data, found->size};
#else
  std::size_t size = 0;
  const std::uint8_t* data = av_stream_get_side_data(&stream, type, &size);
  return {data, size};
#endif
}

void add_side_data(AVStream& stream, AVPacketSideDataType type,
                   std::span<const std::uint8_t> bytes) {
#if FOVEA_FFMPEG_7
  AVCodecParameters& codec = *stream.codecpar;
  std::uint8_t* data =
      allocated(av_packet_side_data_new(&codec.coded_side_data, &codec.nb_coded_side_data, type,
                                        bytes.size(), 0))
          ->data;
#else
  std::uint8_t* data = allocated(av_stream_new_side_data(&stream, type, bytes.size()));
#endif
  std::ranges::copy(bytes, data);
}

void relabel_channels(AVFrame& frame, const AVChannelLayout& layout) {
  check(av_channel_layout_copy(&frame.ch_layout, &layout), "cannot copy a channel layout");
#if !FOVEA_FFMPEG_7
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  frame.channel_layout = layout.u.mask;
#pragma GCC diagnostic pop
#endif
}

std::int64_t stated_duration(const AVFrame& frame) {
#if LIBAVUTIL_VERSION_MAJOR >= 58
  return frame.duration;
#else
  return frame.pkt_duration;
#endif
}

bool is_interlaced(const AVFrame& frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
  return (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0;
#else
  return frame.interlaced_frame != 0;
#endif
}

bool is_full_range(const AVFrame& frame) {
  return frame.color_range == AVCOL_RANGE_JPEG ||
         std::string_view(pixel_layout(frame.format).name).starts_with("yuvj");
}

const AVPixFmtDescriptor& pixel_layout(int pixel_format) {
  const AVPixFmtDescriptor* layout = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(pixel_format));
  if (layout == nullptr) fail("the video has an unknown pixel format");
  return *layout;
}

void silence_libraries() {
  av_log_set_level(AV_LOG_QUIET);
}

}  // namespace fovea
