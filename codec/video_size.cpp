#include "codec/video_size.h"

#include <numeric>

#include "codec/input/packet_survey.h"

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
  const PacketSurvey survey = survey_packets(demuxer, 1);
  const std::vector<double>& times = survey.times;
  VideoSize size{std::ssize(times), survey.bytes};
  if (!times.empty() && times.back() > times.front()) {
    const double mean = std::reduce(times.begin(), times.end()) / size.packets;
    size.mean_place = (mean - times.front()) / (times.back() - times.front());
  }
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
