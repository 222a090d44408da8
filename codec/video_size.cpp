#include "codec/video_size.h"

#include <algorithm>
#include <cmath>

#include "codec/input/demuxer.h"

extern "C" {
#include <libavcodec/bsf.h>
}

namespace fovea {
namespace {

PacketPtr next_video_packet(Demuxer& demuxer) {
  PacketPtr packet = demuxer.read();
  while (packet && (packet->stream_index != demuxer.video().index || packet->size == 0)) {
    packet = demuxer.read();
  }
  return packet;
}

}  // namespace

VideoSize video_size(const std::filesystem::path& path) {
  Demuxer demuxer(path);
  const std::int64_t stated = demuxer.video().duration;
  if (std::string_view(demuxer.format().iformat->name) == "yuv4mpegpipe" && stated > 0) {
    const PacketPtr first = next_video_packet(demuxer);
    return {stated, first ? stated * first->size : 0};
  }
  VideoSize size;
  double first = HUGE_VAL;
  double last = -HUGE_VAL;
  double sum = 0;
  while (const PacketPtr packet = next_video_packet(demuxer)) {
    size.bytes += packet->size;
    // An edit list may keep frames that are decoded but never shown.
    if ((packet->flags & AV_PKT_FLAG_DISCARD) != 0) continue;
    const std::int64_t stamp = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
    const double time = stamp != AV_NOPTS_VALUE ? stamp : size.packets;
    first = std::min(first, time);
    last = std::max(last, time);
    sum += time;
    ++size.packets;
  }
  if (last > first) size.mean_place = (sum / size.packets - first) / (last - first);
  return size;
}

std::int64_t hevc_bytes_without_sei(const std::filesystem::path& path) {
  const std::string failure = "cannot read the HEVC stream of " + path.string();
  Demuxer demuxer(path);
  AVBSFContext* chain = nullptr;
  check(av_bsf_list_parse_str("hevc_mp4toannexb,filter_units=remove_types=39|40", &chain), failure);
  const std::unique_ptr<AVBSFContext, AvFree<av_bsf_free>> filter(chain);
  check(avcodec_parameters_copy(filter->par_in, demuxer.video().codecpar), failure);
  filter->time_base_in = demuxer.video().time_base;
  check(av_bsf_init(filter.get()), failure);

  std::int64_t bytes = 0;
  while (const PacketPtr packet = next_video_packet(demuxer)) {
    check(av_bsf_send_packet(filter.get(), packet.get()), failure);
    int status = 0;
    while ((status = av_bsf_receive_packet(filter.get(), packet.get())) == 0) {
      bytes += packet->size;
      av_packet_unref(packet.get());
    }
    if (status != AVERROR(EAGAIN)) check(status, failure);
  }
  return bytes;
}

}  // namespace fovea
