#pragma once

// Ownership, errors and version differences of FFmpeg's libraries.

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
}

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace fovea {

/// Frees through one of the functions that take a pointer to the pointer.
template <auto free_function>
struct AvFree {
  template <typename T>
  void operator()(T* object) const {
    free_function(&object);
  }
};

using FramePtr = std::unique_ptr<AVFrame, AvFree<av_frame_free>>;
using PacketPtr = std::unique_ptr<AVPacket, AvFree<av_packet_free>>;
using CodecPtr = std::unique_ptr<AVCodecContext, AvFree<avcodec_free_context>>;
using IoPtr = std::unique_ptr<AVIOContext, AvFree<avio_closep>>;

inline constexpr AVRational kMicroseconds{1, AV_TIME_BASE};

std::string av_message(int code);

/// Returns `code`, or throws "`what`: the reason" if it is an error.
int check(int code, std::string_view what);

template <typename T>
T* allocated(T* object) {
  if (object == nullptr) throw std::bad_alloc();
  return object;
}

FramePtr make_frame();
FramePtr make_frame(int width, int height, int pixel_format);
/// A frame like this one in all but that it holds no pixels.
FramePtr copy_properties(const AVFrame& frame);
PacketPtr make_packet();
PacketPtr make_packet(std::string_view bytes);

class Dictionary {
 public:
  explicit Dictionary(const std::map<std::string, std::string>& entries = {});
  Dictionary(const Dictionary&) = delete;
  Dictionary& operator=(const Dictionary&) = delete;
  ~Dictionary() { av_dict_free(&entries_); }

  AVDictionary** address() { return &entries_; }

 private:
  AVDictionary* entries_ = nullptr;
};

/// A tag's value, or "" if it is not set.
std::string tag(const AVDictionary* tags, const char* key);

inline bool is_pipe(const std::filesystem::path& path) {
  return path == "-";
}

/// Opens a file, never a URL, or for "-" a standard stream. `flags` is AVIO_FLAG_READ or _WRITE.
IoPtr open_io(const std::filesystem::path& path, int flags);

inline std::span<AVStream*> streams_of(const AVFormatContext& format) {
  return {format.streams, format.nb_streams};
}

inline std::string_view extra_data(const AVCodecParameters& codec) {
  return {reinterpret_cast<const char*>(codec.extradata),
          static_cast<std::size_t>(codec.extradata_size)};
}
void set_extra_data(AVCodecParameters& codec, std::string_view bytes);

inline std::string_view bytes_of(const AVPacket& packet) {
  return {reinterpret_cast<const char*>(packet.data), static_cast<std::size_t>(packet.size)};
}

/// Empty if the stream has none of that type.
std::span<const std::uint8_t> side_data(const AVStream& stream, AVPacketSideDataType type);
void add_side_data(AVStream& stream, AVPacketSideDataType type,
                   std::span<const std::uint8_t> bytes);

/// Names the channels anew, and leaves their samples as they are.
void relabel_channels(AVFrame& frame, const AVChannelLayout& layout);

std::int64_t stated_duration(const AVFrame& frame);
bool is_interlaced(const AVFrame& frame);
bool is_full_range(const AVFrame& frame);
const AVPixFmtDescriptor& pixel_layout(int pixel_format);

/// Keeps FFmpeg's libraries from printing. Their errors still arrive as exceptions.
void silence_libraries();

}  // namespace fovea
