#include "codec/input/decoder.h"

#include <algorithm>

#include "fovea/shared/fail.h"

namespace fovea {

CodecPtr open_decoder(const AVStream& stream, int threads) {
  const AVCodecParameters& parameters = *stream.codecpar;
  if (std::max(parameters.width, parameters.height) > kMaxPictureSide ||
      std::int64_t{parameters.width} * parameters.height > kMaxPicturePixels) {
    fail("a picture of {}x{} is above the limit of {}x{}", parameters.width, parameters.height,
         kMaxPictureSide, kMaxPicturePixels / kMaxPictureSide);
  }
  const std::string what = fmt::format("cannot decode {}", avcodec_get_name(parameters.codec_id));
  const AVCodec* codec = avcodec_find_decoder(parameters.codec_id);
  if (codec == nullptr) fail("{}: FFmpeg has no decoder for it", what);

  CodecPtr decoder(allocated(avcodec_alloc_context3(codec)));
  check(avcodec_parameters_to_context(decoder.get(), &parameters), what);
  decoder->pkt_timebase = stream.time_base;
  decoder->thread_count = threads;
  decoder->max_pixels = kMaxPicturePixels;
  // Without this the HEVC decoder hides damage. Others mark the frame, and with it would also stop
  // at harmless oddities.
  if (parameters.codec_id == AV_CODEC_ID_HEVC) decoder->err_recognition |= AV_EF_EXPLODE;
  check(avcodec_open2(decoder.get(), codec, nullptr), what);
  return decoder;
}

}  // namespace fovea
