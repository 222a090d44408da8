#include <gmock/gmock.h>

#include "tests/support/video.h"

namespace fovea::test {
namespace {

double video_bitrate(const std::string& path) {
  return std::stod(video_stream(path)["bit_rate"].get<std::string>());
}

class Rate : public testing::Test {
 protected:
  Scratch scratch_;
  // Half of the frames are left out of the second half, so the frame rate varies.
  std::string source_ = scratch_.ffmpeg(
      "in.mkv",
      test_card("192x128", 6) + tone(6) +
          "-vf noise=alls=12:allf=t,select=lt(t\\,3)+mod(n\\,2) -fps_mode vfr -c:v ffv1 -c:a flac");
  std::string output_ = scratch_ / "out.mp4";
};

TEST_F(Rate, SizeIsMetWithTheConvertedSoundCounted) {
  encoded(source_, output_, "--size 300k --predictor center");
  EXPECT_THAT(std::filesystem::file_size(output_),
              testing::AllOf(testing::Ge(291'000), testing::Le(300'000)));
}

TEST_F(Rate, TwoPassesMeetTheBitrate) {
  EXPECT_NEAR(
      video_bitrate(encoded(source_, output_, "--bitrate 200k --two-pass --predictor center")),
      200e3, 6e3);
}

TEST_F(Rate, TurboLowersTheCrfThatX265Gets) {
  const std::string stream =
      read_file(encoded(source_, output_, "--preset turbo --crf 30 --predictor center"));
  EXPECT_THAT(stream, testing::HasSubstr(" crf=28.0 "));
}

TEST_F(Rate, VbvLimitsTheRate) {
  encoded(source_, output_, "--crf 10 --maxrate 150k --bufsize 150k --predictor center");
  EXPECT_LT(video_bitrate(output_), 180e3);
}

TEST_F(Rate, ASizeBelowTheSoundsIsRefused) {
  EXPECT_THAT(run_encode(source_, output_, "--size 5k").err,
              testing::HasSubstr("nothing for the video"));
  EXPECT_THAT(scratch_.names(), testing::ElementsAre("in.mkv"));
}

}  // namespace
}  // namespace fovea::test
