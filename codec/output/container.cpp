#include "codec/output/container.h"

#include <algorithm>
#include <initializer_list>

#include "codec/output/converter.h"
#include "fovea/shared/fail.h"
#include "fovea/shared/text.h"

namespace fovea {
namespace {

std::optional<Container> find_container(const std::string& name) {
  const std::string lower = lower_case(name);
  if (lower == "mp4" || lower == "m4v") return Container::kMp4;
  if (lower == "mov") return Container::kMov;
  if (lower == "mkv") return Container::kMatroska;
  if (lower == "hevc" || lower == "h265" || lower == "265") return Container::kRawHevc;
  return std::nullopt;
}

bool is_one_of(AVCodecID codec, std::initializer_list<AVCodecID> codecs) {
  return std::ranges::count(codecs, codec) > 0;
}

bool has_property(AVCodecID codec, int property) {
  const AVCodecDescriptor* descriptor = avcodec_descriptor_get(codec);
  return descriptor != nullptr && (descriptor->props & property) != 0;
}

bool muxer_takes(Container container, AVCodecID codec) {
  return avformat_query_codec(av_guess_format(muxer_name(container), nullptr, nullptr), codec,
                              FF_COMPLIANCE_NORMAL) == 1;
}

Treatment copy_if(bool possible) {
  return {possible ? Treatment::kCopy : Treatment::kLeaveOut};
}

Treatment convert_with(const char* encoder, AVCodecID codec) {
  if (avcodec_find_decoder(codec) == nullptr) return {Treatment::kLeaveOut};
  return {Treatment::kConvert, encoder};
}

/// For MP4 and MOV this goes by what players take, which is less than FFmpeg will write.
Treatment treat_audio(const AVCodecParameters& audio, Container container) {
  const AVCodecID codec = audio.codec_id;
  if (audio.sample_rate <= 0) return {Treatment::kLeaveOut};
  const bool pcm = std::string_view(avcodec_get_name(codec)).starts_with("pcm_");
  bool fits = is_one_of(codec, {AV_CODEC_ID_AAC, AV_CODEC_ID_MP3, AV_CODEC_ID_MP2, AV_CODEC_ID_AC3,
                                AV_CODEC_ID_EAC3, AV_CODEC_ID_ALAC, AV_CODEC_ID_DTS});
  if (container == Container::kMp4) fits = fits || codec == AV_CODEC_ID_OPUS;
  if (container == Container::kMov) fits = fits || (pcm && muxer_takes(container, codec));
  if (container == Container::kMatroska) {
    // Matroska's muxer lists RealAudio but cannot write it.
    fits = muxer_takes(container, codec) &&
           !is_one_of(codec, {AV_CODEC_ID_COOK, AV_CODEC_ID_SIPR, AV_CODEC_ID_RA_288,
                              AV_CODEC_ID_ATRAC3, AV_CODEC_ID_AAC_LATM});
  }
  if (fits) return {};
  if (!pcm && !has_property(codec, AV_CODEC_PROP_LOSSLESS)) return convert_with("aac", codec);
  if (container == Container::kMatroska) return convert_with("flac", codec);
  if (alac_layout_for(audio.ch_layout) != 0) return convert_with("alac", codec);
  return convert_with(container == Container::kMp4 ? "flac" : "aac", codec);
}

Treatment treat_subtitles(AVCodecID codec, Container container) {
  const bool text = has_property(codec, AV_CODEC_PROP_TEXT_SUB);
  if (container == Container::kMatroska) {
    if (muxer_takes(container, codec)) return {};
    if (text) return convert_with("srt", codec);
  } else {
    if (codec == AV_CODEC_ID_MOV_TEXT) return {};
    if (text) return convert_with("mov_text", codec);
    if (container == Container::kMov) return {Treatment::kLeaveOut};
    if (codec == AV_CODEC_ID_DVD_SUBTITLE) return {};
  }
  return has_property(codec, AV_CODEC_PROP_BITMAP_SUB) ? convert_with("dvdsub", codec)
                                                       : Treatment{Treatment::kLeaveOut};
}

Treatment treat_picture(const AVStream& stream, Container container) {
  const AVCodecID codec = stream.codecpar->codec_id;
  if ((stream.disposition & AV_DISPOSITION_ATTACHED_PIC) == 0) {
    return copy_if(stream.codecpar->width > 0 && muxer_takes(container, codec));
  }
  if (container == Container::kMatroska) return {Treatment::kAttach};
  return copy_if(container == Container::kMp4 &&
                 is_one_of(codec, {AV_CODEC_ID_MJPEG, AV_CODEC_ID_PNG, AV_CODEC_ID_BMP}));
}

Treatment treat_data(const AVStream& stream, const AVFormatContext& source, Container container) {
  const std::uint32_t kind = stream.codecpar->codec_tag;
  const bool chapters = source.nb_chapters > 0 &&
                        (kind == MKTAG('t', 'e', 'x', 't') || kind == MKTAG('t', 'x', '3', 'g'));
  if (chapters || kind == MKTAG('t', 'm', 'c', 'd')) return {Treatment::kRemake};
  // GoPro's telemetry is the one kind whose description FFmpeg can write.
  return copy_if(container != Container::kMatroska && kind == MKTAG('g', 'p', 'm', 'd'));
}

}  // namespace

std::vector<std::string> container_names() {
  return {"mp4", "mov", "mkv", "hevc"};
}

std::string container_name(Container container) {
  return container_names()[static_cast<int>(container)];
}

const char* muxer_name(Container container) {
  static constexpr const char* kMuxers[] = {"mp4", "mov", "matroska", "hevc"};
  return kMuxers[static_cast<int>(container)];
}

Container container_called(const std::string& name) {
  const std::optional<Container> container = find_container(name);
  if (!container)
    fail<UsageError>("end the output's name in .mp4, .mov, .mkv or .hevc, or give --format");
  return *container;
}

Container container_for(const std::filesystem::path& output, const EncodeSettings& settings) {
  const std::string extension = output.extension().string().erase(0, 1);
  if (settings.container.empty())
    return is_pipe(output) ? Container::kMatroska : container_called(extension);
  const Container asked = container_called(settings.container);
  if (find_container(extension).value_or(asked) != asked) {
    fail<UsageError>("--format {} contradicts the name {}", settings.container, output.string());
  }
  return asked;
}

Treatment treatment_of(const AVStream& stream, const Contents& contents, Container container) {
  if (container == Container::kRawHevc) return {Treatment::kLeaveOut};
  if (contents.changes_setup(stream)) return convert_with("aac", stream.codecpar->codec_id);
  switch (stream.codecpar->codec_type) {
    case AVMEDIA_TYPE_AUDIO:
      return treat_audio(*stream.codecpar, container);
    case AVMEDIA_TYPE_SUBTITLE:
      return treat_subtitles(stream.codecpar->codec_id, container);
    case AVMEDIA_TYPE_VIDEO:
      return treat_picture(stream, container);
    case AVMEDIA_TYPE_ATTACHMENT:
      return copy_if(container == Container::kMatroska);
    default:
      return treat_data(stream, contents.input().format(), container);
  }
}

Container best_container(const Contents& contents) {
  const Demuxer& input = contents.input();
  const auto loss = [&](Container container) {
    int total = 0;
    for (const AVStream* stream : streams_of(input.format())) {
      if (stream == &input.video()) continue;
      const Treatment::Kind kind = treatment_of(*stream, contents, container).kind;
      total += kind == Treatment::kLeaveOut ? 1000 : int{kind == Treatment::kConvert};
    }
    return total;
  };
  const std::string extension = lower_case(input.path().extension().string());
  Container best = Container::kMp4;
  if (extension == ".mkv" || extension == ".webm") best = Container::kMatroska;
  if (extension == ".mov") best = Container::kMov;
  for (const Container other : {Container::kMp4, Container::kMatroska, Container::kMov}) {
    if (loss(other) < loss(best)) best = other;
  }
  return best;
}

}  // namespace fovea
