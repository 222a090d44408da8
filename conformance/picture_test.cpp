// Pictures of each ordinary kind, judged by ffprobe and by how ffmpeg shows them.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/video.h"

namespace fovea::test {
namespace {

using testing::HasSubstr;

class PictureKinds : public testing::Test {
 protected:
  /// Returns the notes.
  std::string encode_finely(const std::string& input) {
    const Outcome outcome = run_encode(input, output_, "--crf 4 --predictor center --overwrite");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.err;
  }

  void expect_same_look(const std::string& input, double least_db = 33) const {
    EXPECT_GT(psnr_of(shown_frames(output_), shown_frames(input)), least_db) << input;
  }

  void expect_same_fields(const std::string& input, const Arguments& fields) const {
    const nlohmann::json before = video_stream(input);
    const nlohmann::json after = video_stream(output_);
    for (const std::string& field : fields) {
      // HEVC has no way to leave the range open: untagged is limited.
      const std::string untagged = field == "color_range" ? "tv" : "";
      EXPECT_EQ(after.value(field, untagged), before.value(field, untagged)) << field;
    }
  }

  /// An MP4 file whose display matrix starts with a, b / c, d.
  std::string turned(const std::array<std::int32_t, 4>& matrix) {
    std::string file = read_file(scratch_.ffmpeg("plain.mp4", card_));
    const std::size_t start = file.find("tkhd") + 44;
    for (int i = 0; i < 4; ++i) {
      const std::string fixed_point = {static_cast<char>(matrix[i] >> 8),
                                       static_cast<char>(matrix[i]), 0, 0};
      file.replace(start + 4 * (i + i / 2), 4, fixed_point);
    }
    return scratch_.write("turned.mp4", file);
  }

  Scratch scratch_;
  std::string card_ = test_card("128x96", 0.12);
  std::string output_ = scratch_ / "out.mp4";
};

TEST_F(PictureKinds, RotatedAndMirroredClipsAreShownAsBefore) {
  for (const std::array<std::int32_t, 4>& matrix : {std::array{0, 1, -1, 0},
                                                    {0, -1, 1, 0},
                                                    {-1, 0, 0, -1},
                                                    {-1, 0, 0, 1},
                                                    {1, 0, 0, -1},
                                                    {0, 1, 1, 0},
                                                    {0, -1, -1, 0}}) {
    const std::string input = turned(matrix);
    encode_finely(input);
    expect_same_look(input);
  }
}

TEST_F(PictureKinds, AnamorphicPixelsKeepTheirShape) {
  const std::string input = scratch_.ffmpeg("in.mkv", card_ + "-vf setsar=4/3");
  encode_finely(input);
  expect_same_fields(input, {"sample_aspect_ratio", "display_aspect_ratio"});
  ASSERT_EQ(run_fovea({"predict", input, "-o", scratch_ / "maps.mkv"}).status, 0);
  const nlohmann::json maps = video_stream(scratch_ / "maps.mkv");
  EXPECT_NEAR(maps["width"].get<double>() / maps["height"].get<double>(), 16.0 / 9, 0.05);
}

TEST_F(PictureKinds, DepthChromaAndColourTagsAreKeptAndNoneInvented) {
  for (const char* kind :
       {"yuv420p", "yuv422p10le", "yuv444p12le", "gray -color_range pc", "gray10le -color_range pc",
        "yuv420p -colorspace smpte170m -color_primaries bt470bg",
        ("yuv420p10le -color_range pc -colorspace bt2020nc -color_primaries bt2020 "
         "-color_trc arib-std-b67")}) {
    SCOPED_TRACE(kind);
    const std::string input = scratch_.ffmpeg("in.mkv", card_ + "-c:v ffv1 -pix_fmt " + kind);
    encode_finely(input);
    expect_same_fields(
        input, {"pix_fmt", "color_range", "color_space", "color_primaries", "color_transfer"});
    expect_same_look(input);
  }
}

TEST_F(PictureKinds, FullRangeStaysFull) {
  const std::string input = scratch_.ffmpeg("in.avi", card_ + "-c:v mjpeg -pix_fmt yuvj422p");
  encode_finely(input);
  expect_same_fields(input, {"color_range", "color_space"});
  expect_same_look(input);
}

TEST_F(PictureKinds, Hdr10MasteringDataIsKept) {
  const std::string input =
      scratch_.ffmpeg("in.mkv", card_ +
                                    "-c:v libx265 -pix_fmt yuv420p10le -color_primaries bt2020 "
                                    "-color_trc smpte2084 -colorspace bt2020nc "
                                    "-x265-params "
                                    "log-level=none:max-cll=1000,400:master-display=G(13250,34500)"
                                    "B(7500,3000)R(34000,16000)WP(15635,16450)L(10000000,50)");
  encode_finely(input);
  const auto mastering = [](const std::string& path) {
    nlohmann::json list = probe(path, "-show_frames")["frames"][0]["side_data_list"];
    auto& items = list.get_ref<nlohmann::json::array_t&>();
    std::erase_if(items, [](const nlohmann::json& item) { return item.size() == 1; });
    return list;
  };
  EXPECT_EQ(mastering(input).size(), 2U);
  EXPECT_EQ(mastering(output_), mastering(input));
  expect_same_fields(input, {"color_transfer", "color_primaries"});
}

TEST_F(PictureKinds, RgbAndPalettesGetTheMatrixThatTheyAreTaggedWith) {
  const std::string bars = "-f lavfi -i rgbtestsrc=s=128x96:d=0.12 ";
  for (const std::string& input :
       {scratch_.ffmpeg("rgb.mkv", bars + "-c:v png"), scratch_.ffmpeg("in.gif", bars),
        scratch_.ffmpeg("palette.avi", bars + "-c:v rawvideo -pix_fmt pal8")}) {
    EXPECT_THAT(encode_finely(input), HasSubstr("RGB was converted"));
    EXPECT_EQ(video_stream(output_)["color_space"], "bt709");
    const std::string coarse = "format=rgb24,scale=8:6:flags=area";
    EXPECT_GT(psnr_of(shown_frames(output_, coarse), shown_frames(input, coarse)), 36) << input;
  }
}

TEST_F(PictureKinds, DroppedTransparencyIsNamed) {
  EXPECT_THAT(encode_finely(scratch_.ffmpeg(
                  "in.mov", card_ + "-vf format=rgba,colorchannelmixer=aa=0.5 -c:v png")),
              HasSubstr("transparency"));
  EXPECT_THAT(encode_finely(scratch_.ffmpeg("in.mov", card_ + "-vf format=rgba -c:v png")),
              testing::Not(HasSubstr("transparency")));
}

TEST_F(PictureKinds, OddSizesArePaddedAndTinyOnesEnlarged) {
  const std::string odd =
      scratch_.ffmpeg("odd.mkv", card_ + "-vf crop=97:65:0:0:exact=1 -c:v ffv1");
  EXPECT_THAT(encode_finely(odd), HasSubstr("padded to 98x66"));
  EXPECT_GT(psnr_of(shown_frames(output_, "extractplanes=y,crop=97:65:0:0"),
                    shown_frames(odd, "extractplanes=y")),
            40);
  for (const char* size : {"2:2", "15:9", "640:2", "34:34"}) {
    encode_finely(scratch_.ffmpeg("tiny.mkv", card_ + "-c:v ffv1 -vf scale=" + size));
    EXPECT_EQ(shown_frames(output_).size(), 3U) << size;
  }
}

TEST_F(PictureKinds, AChangeOfSizeIsFittedIn) {
  const std::string second = scratch_.ffmpeg("b.h264", test_card("96x96", 0.12));
  const std::string input =
      scratch_.write("in.h264", read_file(scratch_.ffmpeg("a.h264", card_)) + read_file(second));
  EXPECT_THAT(encode_finely(input), HasSubstr("changes size"));
  EXPECT_GT(psnr_of(shown_frames(output_, "trim=start_frame=3,crop=96:96"), shown_frames(second)),
            30);
}

TEST_F(PictureKinds, EachFieldOfInterlacedVideoBecomesAFrame) {
  const std::string fields = "-f lavfi -i testsrc2=s=128x96:r=50:d=0.4 ";
  const std::string input =
      scratch_.ffmpeg("in.ts", fields + "-vf interlace -flags +ilme+ildct -q 1");
  EXPECT_THAT(encode_finely(input), HasSubstr("deinterlaced"));
  EXPECT_EQ(video_stream(output_)["avg_frame_rate"], "50/1");
  expect_same_look(scratch_.ffmpeg("fields.y4m", fields), 22);
}

TEST_F(PictureKinds, InterlacingThatBeginsLaterIsFound) {
  const std::string plain = read_file(scratch_.ffmpeg("a.h264", test_card()));
  const std::string fields =
      read_file(scratch_.ffmpeg("b.h264", test_card() + "-flags +ilme+ildct"));
  EXPECT_THAT(encode_finely(scratch_.write("in.h264", plain + fields)), HasSubstr("deinterlaced"));
  EXPECT_EQ(frame_times(output_).size(), 30U);
}

TEST_F(PictureKinds, DolbyVisionProfileFiveIsRefused) {
  // The stream's bit-rate box becomes a Dolby Vision record, with compatibility 0.
  std::string file =
      read_file(scratch_.ffmpeg("in.mp4", card_ + "-c:v libx265 -x265-params log-level=none"));
  file.replace(file.find("btrt"), 9, std::string("dvcC\1\0\x0a\x0d\0", 9));
  const Outcome outcome = run_encode(scratch_.write("in.mp4", file), output_);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("profile 5"));
}

}  // namespace
}  // namespace fovea::test
