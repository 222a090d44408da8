#pragma once

#include <cstdint>
#include <map>

#include "codec/av.h"

namespace fovea {

/// Makes the timestamps of a broadcast stream run on across the jumps of its clock. The first
/// stream to jump sets the new offset and the others take it over, which keeps them in step.
class ClockBridge {
 public:
  /// Moves the packet's times. `steady` is for sound and video, whose packets follow each other
  /// closely. Returns false if packets were lost before this one.
  bool pass(AVPacket& packet, bool steady);

  [[nodiscard]] bool has_bridged() const { return newest_offset_ != 0; }

 private:
  struct Clock {  // In microseconds.
    std::int64_t offset = 0;
    std::int64_t end = AV_NOPTS_VALUE;
    int suspect_packets = 0;  // A gap in time before any of these means that data was lost.
  };

  std::map<int, Clock> clocks_;
  std::int64_t newest_offset_ = 0;
};

}  // namespace fovea
