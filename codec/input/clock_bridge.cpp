#include "codec/input/clock_bridge.h"

#include <algorithm>

namespace fovea {
namespace {

/// A shorter step forward is a pause, and is kept. A new clock starts anywhere in 26 hours.
constexpr std::int64_t kLongestPauseMicroseconds = 600'000'000;
constexpr std::int64_t kLongestStepBackMicroseconds = 100'000;
constexpr int kPacketsUnderSuspicion = 3;  // Parsers pass the flag on a packet or two early.

}  // namespace

bool ClockBridge::pass(AVPacket& packet, bool steady) {
  if (packet.dts == AV_NOPTS_VALUE) return true;
  Clock& clock = clocks_[packet.stream_index];
  const std::int64_t stamped = av_rescale_q(packet.dts, packet.time_base, kMicroseconds);
  const std::int64_t length = av_rescale_q(packet.duration, packet.time_base, kMicroseconds);
  const auto jumps = [&](std::int64_t offset) {
    const std::int64_t step = stamped + offset - clock.end;
    return step < -kLongestStepBackMicroseconds || step > kLongestPauseMicroseconds;
  };
  bool lost = false;
  if (clock.end == AV_NOPTS_VALUE || !steady) {
    clock.offset = newest_offset_;
  } else if (jumps(clock.offset)) {
    if (jumps(newest_offset_)) newest_offset_ = clock.end - stamped;
    clock.offset = newest_offset_;
  } else {
    // The corrupt flag alone also marks a harmless splice.
    lost = clock.suspect_packets > 0 && length > 0 && stamped + clock.offset - clock.end >= length;
  }
  clock.suspect_packets = (packet.flags & AV_PKT_FLAG_CORRUPT) != 0
                              ? kPacketsUnderSuspicion
                              : std::max(clock.suspect_packets - 1, 0);
  clock.end = stamped + clock.offset + length;
  const std::int64_t shift = av_rescale_q(clock.offset, kMicroseconds, packet.time_base);
  packet.dts += shift;
  if (packet.pts != AV_NOPTS_VALUE) packet.pts += shift;
  return !lost;
}

}  // namespace fovea
