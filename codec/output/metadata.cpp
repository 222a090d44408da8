#include "codec/output/metadata.h"

#include <fmt/format.h>

#include <algorithm>

#include "fovea/shared/text.h"

namespace fovea {
namespace {

void copy_tags_except(AVDictionary** to, const AVDictionary* from,
                      std::initializer_list<std::string_view> prefixes) {
  for (const AVDictionaryEntry* entry = nullptr;
       (entry = av_dict_get(from, "", entry, AV_DICT_IGNORE_SUFFIX)) != nullptr;) {
    const std::string key = lower_case(entry->key);
    if (std::ranges::none_of(prefixes, [&](auto prefix) { return key.starts_with(prefix); })) {
      av_dict_set(to, entry->key, entry->value, 0);
    }
  }
}

/// The tags that have no atom of their own in MP4 and MOV, as FFmpeg writes them.
std::vector<std::string> uncommon_tags(const AVDictionary* tags, Container container) {
  static constexpr std::string_view kInBoth[] = {
      "title",     "artist",   "album",    "date",          "comment", "genre",
      "copyright", "location", "keywords", "creation_time", "timecode"};
  static constexpr std::string_view kInMp4[] = {"album_artist",  "composer",        "description",
                                                "synopsis",      "grouping",        "lyrics",
                                                "show",          "episode_id",      "episode_sort",
                                                "season_number", "network",         "media_type",
                                                "hd_video",      "track",           "disc",
                                                "compilation",   "gapless_playback"};
  std::vector<std::string> keys;
  for (const AVDictionaryEntry* entry = nullptr;
       (entry = av_dict_get(tags, "", entry, AV_DICT_IGNORE_SUFFIX)) != nullptr;) {
    const std::string key = lower_case(entry->key);
    const std::string stem = key.substr(0, key.find('-'));  // Less a language, as in "title-eng".
    if (std::ranges::count(kInBoth, stem) == 0 &&
        (container == Container::kMov || std::ranges::count(kInMp4, stem) == 0)) {
      keys.emplace_back(entry->key);
    }
  }
  return keys;
}

}  // namespace

void describe_video_stream(AVStream& stream, const AVStream& source, const VideoTrack& track,
                           Container container) {
  const AVFrame& look = *track.look;
  AVCodecParameters& codec = *stream.codecpar;
  codec.codec_type = AVMEDIA_TYPE_VIDEO;
  codec.codec_id = AV_CODEC_ID_HEVC;
  // Apple's players take only this of HEVC's two tags.
  if (container == Container::kMp4 || container == Container::kMov) {
    codec.codec_tag = MKTAG('h', 'v', 'c', '1');
  }
  codec.width = look.width;
  codec.height = look.height;
  codec.format = look.format;
  codec.field_order = AV_FIELD_PROGRESSIVE;
  codec.color_range = look.color_range;
  codec.color_primaries = look.color_primaries;
  codec.color_trc = look.color_trc;
  codec.color_space = look.colorspace == AVCOL_SPC_RGB ? AVCOL_SPC_UNSPECIFIED : look.colorspace;
  codec.chroma_location = look.chroma_location;
  codec.sample_aspect_ratio = stream.sample_aspect_ratio = look.sample_aspect_ratio;
  stream.time_base = track.time_base;
  stream.avg_frame_rate = track.frame_rate;
  copy_stream_labels(stream, source, true);

  std::vector kept = {AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_PKT_DATA_CONTENT_LIGHT_LEVEL,
                      AV_PKT_DATA_SPHERICAL, AV_PKT_DATA_STEREO3D, AV_PKT_DATA_ICC_PROFILE};
  if (track.dolby_vision) kept.push_back(AV_PKT_DATA_DOVI_CONF);
  for (const AVPacketSideDataType type : kept) {
    if (const auto bytes = side_data(source, type); !bytes.empty())
      add_side_data(stream, type, bytes);
  }
}

void rescale_timecode(AVStream& stream, const AVStream& source) {
  const std::string timecode = tag(stream.metadata, "timecode");
  const std::size_t frames_at = timecode.find_last_of(":;.") + 1;
  if (frames_at == 0 ||
      av_cmp_q(stream.avg_frame_rate, av_mul_q(source.avg_frame_rate, {2, 1})) != 0)
    return;
  const long frames = std::strtol(timecode.c_str() + frames_at, nullptr, 10);
  av_dict_set(&stream.metadata, "timecode",
              fmt::format("{}{:02}", timecode.substr(0, frames_at), 2 * frames).c_str(), 0);
}

void copy_stream_labels(AVStream& stream, const AVStream& source, bool recoded) {
  stream.disposition = source.disposition;
  if (recoded) {
    copy_tags_except(&stream.metadata, source.metadata,
                     {"encoder", "vendor_id", "rotate", "alpha_mode", "bps", "duration",
                      "number_of_", "_statistics_"});
  } else {
    copy_tags_except(&stream.metadata, source.metadata, {"duration"});
  }
}

void copy_chapters(AVFormatContext& output, const AVFormatContext& source, std::int64_t shift) {
  for (const AVChapter* from : std::span(source.chapters, source.nb_chapters)) {
    auto* chapter = static_cast<AVChapter*>(allocated(av_mallocz(sizeof(AVChapter))));
    int count = static_cast<int>(output.nb_chapters);
    check(av_dynarray_add_nofree(&output.chapters, &count, chapter), "cannot add a chapter");
    output.nb_chapters = count;
    const std::int64_t earlier = av_rescale_q(shift, kMicroseconds, from->time_base);
    chapter->id = from->id;
    chapter->time_base = from->time_base;
    chapter->start = std::max<std::int64_t>(from->start - earlier, 0);
    chapter->end = std::max(from->end == AV_NOPTS_VALUE ? 0 : from->end - earlier, chapter->start);
    av_dict_copy(&chapter->metadata, from->metadata, 0);
  }
}

std::map<std::string, std::string> copy_tags(AVFormatContext& output, const AVFormatContext& source,
                                             Container container, std::vector<std::string>& notes) {
  copy_tags_except(
      &output.metadata, source.metadata,
      {"encoder", "software", "major_brand", "minor_version", "compatible_brands", "duration"});
  // Only so do the muxers write FLAC in MP4, and Dolby Vision, 360-degree and stereo boxes.
  std::map<std::string, std::string> options = {{"strict", "experimental"}};
  if (container != Container::kMp4 && container != Container::kMov) return options;

  std::string& flags = options["movflags"];
  flags = output.pb->seekable != 0 ? "+faststart" : "+frag_keyframe+delay_moov+default_base_moof";
  const std::vector<std::string> uncommon = uncommon_tags(output.metadata, container);
  if (uncommon.empty()) return options;
  // The form of MP4 tags that takes any name has no place for cover art.
  if (std::ranges::any_of(streams_of(output), [](const AVStream* stream) {
        return (stream->disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
      })) {
    notes.push_back(fmt::format("left out: the tags {}, which mp4 cannot hold beside cover art",
                                fmt::join(uncommon, ", ")));
  } else {
    flags += "+use_metadata_tags";
  }
  return options;
}

}  // namespace fovea
