#include "codec/input/contents.h"

#include <algorithm>
#include <map>

namespace fovea {
namespace {

bool is_adts(const AVStream* stream) {
  return stream->codecpar->codec_id == AV_CODEC_ID_AAC && stream->codecpar->extradata_size == 0;
}

bool is_unheard(const AVStream* stream) {
  return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO && stream->codecpar->sample_rate <= 0;
}

}  // namespace

/// ISO/IEC 14496-3, 1.A.2.2: after the sync word, four bits of rate, a private one, three of
/// channels.
std::optional<int> adts_setup(const AVPacket& packet) {
  if (packet.size < 7 || packet.data[0] != 0xff || (packet.data[1] & 0xf6) != 0xf0)
    return std::nullopt;
  return (packet.data[2] & 0x3d) << 2 | packet.data[3] >> 6;
}

Contents::Contents(const Demuxer& opened, bool salvage) : opened_(opened) {
  std::error_code ignored;
  if (is_pipe(opened.path()) || !std::filesystem::is_regular_file(opened.path(), ignored)) return;
  const std::span<AVStream*> streams = streams_of(opened.format());
  if ((opened.format().ctx_flags & AVFMTCTX_NOHEADER) == 0 &&
      std::ranges::none_of(streams, is_unheard) && std::ranges::none_of(streams, is_adts)) {
    return;
  }
  whole_.emplace(opened.path(), salvage, Demuxer::Probe::kWhole);
  if (std::ranges::any_of(streams_of(whole_->format()), is_adts)) find_changing_sound(salvage);
}

void Contents::find_changing_sound(bool salvage) {
  const std::span<AVStream*> streams = streams_of(whole_->format());
  Demuxer packets(whole_->path(), salvage);
  std::map<int, int> first_setups;
  while (const PacketPtr packet = packets.read()) {
    const int number = packet->stream_index;
    if (number >= std::ssize(streams) || !is_adts(streams[number])) continue;
    const std::optional<int> setup = adts_setup(*packet);
    if (!setup) continue;
    if (first_setups.emplace(number, *setup).first->second != *setup) changing_.insert(number);
    const int channels = (*setup & 7) == 7 ? 8 : *setup & 7;
    AVChannelLayout& layout = streams[number]->codecpar->ch_layout;
    if (channels > layout.nb_channels) av_channel_layout_default(&layout, channels);
  }
}

}  // namespace fovea
