#include <gmock/gmock.h>

#include "codec/gaze_stage.h"
#include "codec/picture_maker.h"
#include "tests/support/video.h"

namespace fovea::test {
namespace {

std::vector<Picture> pictures_of(const std::string& graph) {
  const Scratch scratch;
  std::vector<Picture> pictures;
  play_pictures(scratch.ffmpeg("in.y4m", "-f lavfi -i " + graph), kDefaultPictureSide,
                [&](const Picture& picture) { pictures.push_back(picture); });
  return pictures;
}

TEST(SceneAnalyzer, APanIsMotionAndNoCut) {
  const std::vector<Picture> pictures = pictures_of(
      "color=gray:s=100x45:d=0.4,noise=alls=99,scale=800:360,crop=640:360:10*n:0,format=yuv420p");
  for (std::size_t i = 1; i < pictures.size(); ++i) {
    EXPECT_FALSE(pictures[i].cut);
    // 10 of 640 pixels are one of 64 cells.
    EXPECT_NEAR(cv::mean(pictures[i].motion)[0], 1, 0.15);
    EXPECT_NEAR(cv::mean(pictures[i].motion)[1], 0, 0.1);
  }
}

TEST(SceneAnalyzer, FindsTheFirstFrameOfEachShot) {
  std::vector<std::int64_t> cuts;
  for (const Picture& picture : pictures_of("testsrc2=s=320x180:d=0.4[a];mandelbrot=s=320x180,trim="
                                            "duration=0.4[b];[a][b]concat,format=yuv420p")) {
    if (picture.cut) cuts.push_back(picture.index);
  }
  EXPECT_THAT(cuts, testing::ElementsAre(0, 10));
}

TEST(SceneAnalyzer, BlackBarsDrawNoPredictedGaze) {
  const Picture picture = pictures_of("testsrc2=s=320x120:d=0.04,pad=320:180:0:30").at(0);
  EXPECT_EQ(picture.content.width, 320);
  EXPECT_NEAR(picture.content.y, 30, 1);  // Colour bleeds by a row.
  GazeStage stage({.name = "center"}, {{320, 180, 16.0 / 9}});
  const GazeMap map = stage.push(picture).at(0).map;
  EXPECT_EQ(cv::countNonZero(map.rowRange(0, map.rows / 7)), 0);
  EXPECT_GT(map(map.rows / 2, 0), 0);
}

TEST(SceneAnalyzer, ASubtitleInABarCountsAsContent) {
  const Picture picture =
      pictures_of("testsrc2=s=320x120:d=0.04,pad=320:180:0:30,drawbox=100:160:120:10:white:fill")
          .at(0);
  EXPECT_TRUE(picture.content.contains({160, 169}));
}

}  // namespace
}  // namespace fovea::test
