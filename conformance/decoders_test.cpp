// Two independent decoders must rebuild exactly the pictures that x265 predicted from.

#include <gtest/gtest.h>
#include <libde265/de265.h>

#include <map>

#include "codec/job/source.h"
#include "codec/output/muxer.h"
#include "codec/pipeline.h"
#include "codec/settings_meaning.h"
#include "tests/support/video.h"

namespace fovea::test {
namespace {

void append_plane(std::string& pixels, const void* plane, int stride, cv::Size size, int depth) {
  for (int y = 0; y < size.height; ++y) {
    pixels.append(static_cast<const char*>(plane) + y * stride, size.width * (depth > 8 ? 2 : 1));
  }
}

/// Encodes to `output`, and returns x265's own reconstruction as raw 4:2:0 video.
std::string reconstruction_of(const std::string& input, const MuxTarget& output,
                              const EncodeSettings& settings) {
  Source source(input, reader_options_for(settings));
  Muxer muxer(source.contents(), source.track, output);
  HevcEncoder encoder(source.track, settings, {}, muxer);
  std::map<std::int64_t, std::string> pictures;
  encoder.watch_reconstruction([&](const x265_picture& picture) {
    for (int i = 0; i < 3; ++i) {
      append_plane(pictures[picture.pts], picture.planes[i], picture.stride[i],
                   encoder.grid().picture / (i > 0 ? 2 : 1), picture.bitDepth);
    }
  });
  run_pipeline(
      source.reader, source.track, settings, encoder.grid(), {}, false,
      [&](const Frame& frame, const QpOffsets& offsets) { encoder.encode(frame, offsets); });
  encoder.finish();
  muxer.finish();
  std::string pixels;
  for (const auto& [number, picture] : pictures) pixels += picture;
  return pixels;
}

std::string decoded_by_libde265(const std::string& stream) {
  const std::unique_ptr<de265_decoder_context, decltype(&de265_free_decoder)> decoder(
      de265_new_decoder(), de265_free_decoder);
  de265_push_data(decoder.get(), stream.data(), static_cast<int>(stream.size()), 0, nullptr);
  de265_flush_data(decoder.get());
  std::string pixels;
  for (int more = 1; more != 0;) {
    de265_decode(decoder.get(), &more);
    while (const de265_image* image = de265_get_next_picture(decoder.get())) {
      for (int i = 0; i < 3; ++i) {
        int stride = 0;
        const std::uint8_t* plane = de265_get_image_plane(image, i, &stride);
        append_plane(pixels, plane, stride,
                     {de265_get_image_width(image, i), de265_get_image_height(image, i)},
                     de265_get_bits_per_pixel(image, i));
      }
    }
  }
  return pixels;
}

TEST(Decoders, BothRebuildX265sReconstruction) {
  const Scratch scratch;
  const std::string input = scratch.ffmpeg("in.y4m", test_card("250x142", 0.8));
  for (const auto& [preset, format] :
       {std::pair{"medium", "yuv420p"}, {"medium", "yuv420p10le"}, {"turbo", "yuv420p"}}) {
    SCOPED_TRACE(std::string(preset) + " " + format);
    const EncodeSettings settings{
        .preset = preset, .x265_params = "keyint=12", .pixel_format = format};
    const std::string mp4 = scratch / "out.mp4";
    const std::string expected = reconstruction_of(input, {Container::kMp4, mp4, mp4}, settings);
    ASSERT_GE(expected.size(), 20U * 250 * 142 * 3 / 2);
    EXPECT_TRUE(read_file(scratch.ffmpeg("out.yuv", "-i " + mp4)) == expected);

    const std::string raw = scratch / "out.hevc";
    const std::string again = reconstruction_of(input, {Container::kRawHevc, raw, raw}, settings);
    EXPECT_TRUE(decoded_by_libde265(read_file(raw)) == again);
  }
}

}  // namespace
}  // namespace fovea::test
