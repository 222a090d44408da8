#pragma once

#include <functional>
#include <vector>

#include "codec/input/demuxer.h"

namespace fovea {

/// The frames of a file's main video, as its packets tell of them without decoding.
struct PacketSurvey {
  std::vector<double> times;  ///< Of the frames that are shown: sorted, in seconds.
  std::int64_t bytes = 0;
  bool sound_stamps = true;  ///< Every frame has a time of its own, and the clock never steps back.
};

/// Reads to the end. A packet without a time counts as `step` seconds after the latest.
/// `on_packet` is given every packet, of any stream.
PacketSurvey survey_packets(Demuxer& demuxer, double step,
                            const std::function<void(PacketPtr)>& on_packet = {});

}  // namespace fovea
