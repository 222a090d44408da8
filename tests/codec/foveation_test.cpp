#include <gmock/gmock.h>

#include "tests/support/video.h"

namespace fovea::test {
namespace {

using testing::HasSubstr;

/// Even texture, and a map that asks for the top left. The size is no multiple of any block's.
class Foveation : public testing::Test {
 protected:
  /// In dB, by how much the top left of the decoded picture beats the bottom right.
  double advantage(const std::string& flags) {
    const auto frames =
        shown_frames(encoded(source_, scratch_ / "out.mp4", "--overwrite " + flags));
    return psnr_of(frames, original_, {0, 0, 64, 48}) -
           psnr_of(frames, original_, {192, 128, 64, 48});
  }

  Scratch scratch_;
  std::string source_ = scratch_.ffmpeg(
      "in.y4m",
      "-f lavfi -i color=gray:s=132x94:d=0.12,noise=c0s=60:c0f=t,scale=264:188,format=yuv420p");
  std::string map_ =
      "--map " +
      scratch_.ffmpeg(
          "map.png",
          "-f lavfi -i color=black:s=66x47,drawbox=0:0:24:18:white:fill,format=gray -frames 1");
  std::vector<cv::Mat3b> original_ = shown_frames(source_);
};

TEST_F(Foveation, WorksUnderEachSettingThatCouldSwitchItOff) {
  for (const char* flags :
       {"--preset medium", "--preset ultrafast", "--preset turbo", "--tune zerolatency",
        "--preset fast --tune grain", "--tune psnr --x265-params keyint=1",
        "--x265-params aq-mode=0:cutree=0", "--x265-params rc-lookahead=0:bframes=0",
        "--preset fast --x265-params qg-size=8", "--preset fast --x265-params min-cu-size=32",
        "--bitrate 600k", "--bitrate 600k --two-pass", "--pix-fmt yuv420p10le",
        "--maxrate 900k --bufsize 900k"}) {
    EXPECT_GT(advantage(map_ + " " + flags), 3) << flags;
  }
}

TEST_F(Foveation, IsOffAtStrengthZero) {
  EXPECT_NEAR(advantage(map_ + " --strength 0"), 0, 0.7);
  EXPECT_NEAR(advantage("--predictor none"), 0, 0.7);
}

TEST_F(Foveation, FollowsRecordedGaze) {
  const std::string gaze = scratch_.write("gaze.csv", "frame,x,y\n0,30,25\n1,30,25\n2,30,25\n");
  EXPECT_GT(advantage("--gaze " + gaze), 3);
}

TEST_F(Foveation, IsRefusedWhereX265WouldIgnoreIt) {
  for (const std::string setting : {"qp=30", "lossless=1", "hevc-aq=1"}) {
    const Outcome refused = run_encode(source_, scratch_ / "out.mp4", "--x265-params " + setting);
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr(setting.substr(0, setting.find('='))));
    EXPECT_THAT(scratch_.names(), testing::ElementsAre("in.y4m", "map.png"));
  }
  EXPECT_EQ(run_encode(source_, scratch_ / "out.mp4", "--x265-params frame-dup=1").status, 2);
  EXPECT_EQ(run_encode(source_, scratch_ / "out.mp4", "--x265-params qp=30 --strength 0").status,
            0);
}

TEST_F(Foveation, PredictedMapsCanBeReadBack) {
  const std::string maps = scratch_ / "maps.mkv";
  ASSERT_EQ(run_fovea(words("predict " + source_ + " -o " + maps + " " + map_)).status, 0);
  EXPECT_EQ(video_stream(maps)["pix_fmt"], "gray16le");
  EXPECT_EQ(frame_times(maps), frame_times(source_));
  EXPECT_NEAR(advantage("--map " + maps), advantage(map_), 0.5);
}

TEST_F(Foveation, AMapVideoThatEndsEarlyIsAnError) {
  const std::string maps = scratch_.ffmpeg("short.y4m", test_card("64x48", 0.08));
  EXPECT_THAT(run_encode(source_, scratch_ / "out.mp4", "--map " + maps).err,
              HasSubstr("ends after 2 frames"));
}

}  // namespace
}  // namespace fovea::test
