#include "codec/hevc/nal.h"

#include <algorithm>

namespace fovea {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kStartCode = "\0\0\1"sv;
constexpr int kPrefixSeiUnit = 39;
constexpr int kDolbyVisionUnit = 62;
constexpr char kRegisteredUserData = 4;
constexpr char kUnregisteredUserData = 5;

std::string unit_start(int type) {
  return std::string(kStartCode) + static_cast<char>(type << 1) + '\1';
}

/// H.265 7.3.5, with the emulation prevention of 7.4.2.
std::string sei_unit(char type, std::string_view payload) {
  std::string message(1, type);
  message.append(payload.size() / 255, '\xff') += static_cast<char>(payload.size() % 255);
  message.append(payload) += '\x80';
  std::string unit = unit_start(kPrefixSeiUnit);
  for (const char byte : message) {
    if (unit.ends_with("\0\0"sv) && static_cast<unsigned char>(byte) <= 3) unit += '\3';
    unit += byte;
  }
  return unit;
}

std::string_view frame_side_bytes(const AVFrame& frame, AVFrameSideDataType type) {
  const AVFrameSideData* found = av_frame_get_side_data(&frame, type);
  if (found == nullptr) return {};
  return {reinterpret_cast<const char*>(found->data), found->size};
}

}  // namespace

std::string text_sei(std::string_view text) {
  constexpr std::string_view kUuid =
      "\x6f\x1d\xb4\x52\x9a\x37\x4c\x8e\xa1\x5b\xe2\x70\x93\xcd\x48\x16";
  return sei_unit(kUnregisteredUserData, std::string(kUuid).append(text));
}

/// ATSC A/72 part 1, 6.4: at most 31 pairs of three bytes to a message.
std::string caption_sei(const AVFrame& frame) {
  std::string units;
  for (auto rest = frame_side_bytes(frame, AV_FRAME_DATA_A53_CC); rest.size() >= 3;) {
    const std::size_t count = std::min<std::size_t>(rest.size() / 3, 31);
    std::string payload("\xb5\x00\x31GA94\x03"sv);
    payload.append({static_cast<char>(0x40 | count), '\xff'}).append(rest, 0, 3 * count) += '\xff';
    units += sei_unit(kRegisteredUserData, payload);
    rest.remove_prefix(3 * count);
  }
  return units;
}

std::string dolby_vision_unit(const AVFrame& frame) {
  // FFmpeg keeps the unit as it stood in the stream, less its two-byte header.
  const std::string_view body = frame_side_bytes(frame, AV_FRAME_DATA_DOVI_RPU_BUFFER);
  return body.empty() ? "" : unit_start(kDolbyVisionUnit).append(body);
}

std::string parameter_sets(std::string_view headers) {
  std::string_view sets = headers.substr(0, headers.find(unit_start(kPrefixSeiUnit)));
  while (sets.ends_with('\0')) sets.remove_suffix(1);
  return std::string(sets);
}

}  // namespace fovea
