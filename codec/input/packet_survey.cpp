#include "codec/input/packet_survey.h"

#include <algorithm>

namespace fovea {

PacketSurvey survey_packets(Demuxer& demuxer, double step,
                            const std::function<void(PacketPtr)>& on_packet) {
  PacketSurvey survey;
  double latest = -step;
  const auto add_frame = [&](const AVPacket& packet) {
    const std::int64_t stamp = packet.pts != AV_NOPTS_VALUE ? packet.pts : packet.dts;
    const double time = stamp != AV_NOPTS_VALUE ? stamp * av_q2d(packet.time_base) : latest + step;
    // No decoder reorders over more than 16 frames.
    const bool steps_back = survey.times.size() > 32 && time <= survey.times.end()[-32];
    survey.sound_stamps = survey.sound_stamps && packet.pts != AV_NOPTS_VALUE && !steps_back;
    survey.times.push_back(time);
    latest = std::max(latest, time);
  };
  while (PacketPtr packet = demuxer.read()) {
    if (packet->stream_index == demuxer.video().index && packet->size > 0) {
      survey.bytes += packet->size;
      // An edit list may keep frames that are decoded but never shown.
      if ((packet->flags & AV_PKT_FLAG_DISCARD) == 0) add_frame(*packet);
    }
    if (on_packet) on_packet(std::move(packet));
  }
  std::ranges::sort(survey.times);
  if (std::ranges::adjacent_find(survey.times) != survey.times.end()) survey.sound_stamps = false;
  return survey;
}

}  // namespace fovea
