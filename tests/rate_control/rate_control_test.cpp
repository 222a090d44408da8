#include "rate_control/rate_control.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "predictor/center.h"

namespace fovea::test {
namespace {

const cv::Size kCells(64, 36);
const BlockGrid kBlocks{{1024, 576}, 16, {64, 36}};

GazeMap spot_at(double x, double y) {
  GazeMap map(kCells, 0.0F);
  add_gaussian(map, {x, y}, {1, 1});
  return map;
}

Picture picture_number(int index, bool cut = false, int flicker = 0) {
  Picture picture{{index, index / 25.0, 1 / 25.0}};
  picture.cut = cut || index == 0;
  picture.motion = cv::Mat2f(kCells, cv::Vec2f());
  picture.luma = cv::Mat1b(kCells, index % 2 * flicker);
  return picture;
}

std::vector<QpOffsets> offsets_for(const std::vector<GazeMap>& maps,
                                   const AllocationSettings& settings = {kBlocks}, int cut_at = 0,
                                   int flicker = 0) {
  RateControl control(settings);
  std::vector<QpOffsets> all;
  for (int i = 0; i < std::ssize(maps); ++i) {
    for (auto& ready : control.push(picture_number(i, i == cut_at, flicker), maps[i]))
      all.push_back(ready);
  }
  for (auto& ready : control.finish()) all.push_back(ready);
  return all;
}

cv::Point finest_block(const QpOffsets& offsets) {
  cv::Point place;
  cv::minMaxLoc(offsets, nullptr, nullptr, &place);
  return place;
}

std::vector<GazeMap> gaze_that_jumps_at(int frame) {
  std::vector<GazeMap> maps(frame, spot_at(10.5, 18.5));
  maps.resize(2 * frame, spot_at(50.5, 18.5));
  return maps;
}

TEST(RateControl, FlatOrUnknownGazeChangesNoQp) {
  for (const float level : {0.0F, 3.0F}) {
    EXPECT_LT(cv::norm(offsets_for({GazeMap(kCells, level)})[0], cv::NORM_INF), 1e-4);
  }
}

TEST(RateControl, TheFinestBlockIsWhereTheGazeIs) {
  const QpOffsets offsets = offsets_for({spot_at(20.5, 9.5)})[0];
  EXPECT_EQ(finest_block(offsets), cv::Point(20, 9));
  EXPECT_GT(offsets(30, 60), offsets(9, 20) + 8);
}

TEST(RateControl, StrengthScalesTheOffsets) {
  const QpOffsets full = offsets_for({spot_at(20, 9)})[0];
  const QpOffsets half = offsets_for({spot_at(20, 9)}, {kBlocks, 0.5})[0];
  EXPECT_LT(cv::norm(full, 2 * half, cv::NORM_INF), 1e-3);
}

TEST(RateControl, AViewerFurtherAwaySeesMoreOfThePictureSharply) {
  const auto rise_nearby = [](double distance) {
    const QpOffsets offsets = offsets_for({spot_at(32.5, 18.5)}, {kBlocks, 1, distance})[0];
    return offsets(18, 38) - offsets(18, 32);
  };
  EXPECT_LT(rise_nearby(4), 0.5 * rise_nearby(kDefaultViewingDistance));
}

TEST(RateControl, GazeToComeIsPreparedForButNotAcrossACut) {
  const auto lead = [](const QpOffsets& offsets) { return offsets(2, 62) - offsets(18, 50); };
  EXPECT_GT(lead(offsets_for(gaze_that_jumps_at(20))[19]), 4);
  const std::vector<QpOffsets> with_cut = offsets_for(gaze_that_jumps_at(20), {kBlocks}, 20);
  EXPECT_NEAR(lead(with_cut[19]), 0, 0.01);
  EXPECT_NEAR(with_cut[20](18, 10), with_cut[20](2, 2), 0.01);
}

TEST(RateControl, AStillPeripheryIsSparedMoreThanAMovingOne) {
  const std::vector<GazeMap> maps(20, spot_at(20, 9));
  EXPECT_LT(offsets_for(maps)[10](30, 60), offsets_for(maps, {kBlocks}, 0, 9)[10](30, 60) - 2);
}

TEST(RateControl, CausalOffsetsComeAtOnce) {
  RateControl control({kBlocks, 1, kDefaultViewingDistance, true});
  for (int i = 0; i < 3; ++i) EXPECT_EQ(control.push(picture_number(i), spot_at(9, 9)).size(), 1U);
}

RC_GTEST_PROP(RateControl, EachFrameGetsOneBoundedArray, ()) {
  const int frames = *rc::gen::inRange(1, 12);
  const cv::Size blocks(*rc::gen::inRange(2, 40), *rc::gen::inRange(2, 40));
  cv::RNG random(*rc::gen::inRange(1, 1 << 20));
  std::vector<GazeMap> maps(frames);
  for (GazeMap& map : maps) {
    map = spot_at(random.uniform(0, 64), random.uniform(0, 36)) * random.uniform(0.0, 1e6);
  }
  const std::vector<QpOffsets> all = offsets_for(maps, {{blocks * 16, 16, blocks}}, random(frames));
  RC_ASSERT(std::ssize(all) == frames);
  for (const QpOffsets& offsets : all) {
    RC_ASSERT(offsets.size() == blocks);
    RC_ASSERT(cv::checkRange(offsets, true, nullptr, -12, 24));
  }
}

}  // namespace
}  // namespace fovea::test
