#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "predictor/gaze/recorded_predictor.h"
#include "tools/analysis/histogram_tests.h"
#include "tools/table.h"
#include "tools/validation/frame_judge.h"
#include "tools/validation/saliency_metrics.h"
#include "tools/validation/spotlight.h"

namespace fovea {
namespace {

TEST(FrameJudge, AMapThatKnowsNothingScoresAtChance) {
  const FrameGaze gaze = {{0, 0.2F, 0.3F}, {1, 0.99F, 0.6F}};
  const FrameJudge judge(16 / 9.0, kDefaultViewingDistance, FrameGaze{{0, 0.5F, 0.5F}});
  for (const float level : {0.0F, 0.3F}) {
    const SaliencyScores scores = judge.score(GazeMap(54, 96, level), gaze);
    EXPECT_EQ(scores[kNss], 0);
    EXPECT_EQ(scores[kAuc], 0.5);
    EXPECT_EQ(scores[kShuffledAuc], 0.5);
    EXPECT_EQ(scores[kCc], 0);
    EXPECT_EQ(scores[kTimesChance], 1);
  }
}

TEST(FrameJudge, TheRecordedDensityItselfIsAPerfectMatch) {
  const FrameGaze gaze = {{0, 0.2F, 0.3F}, {1, 0.7F, 0.6F}};
  const SaliencyScores scores =
      FrameJudge(1, kDefaultViewingDistance, {})
          .score(gaze_density(gaze, {90, 90}, degrees_to_heights(1)), gaze);
  EXPECT_NEAR(scores[kCc], 1, 1e-5);
  EXPECT_NEAR(scores[kSim], 1, 1e-5);
  EXPECT_NEAR(scores[kKl], 0, 1e-5);
  EXPECT_TRUE(std::isnan(scores[kShuffledAuc]));
}

TEST(FrameJudge, AViewerNeverForetellsItself) {
  const FrameJudge judge(1, kDefaultViewingDistance, {});
  const FrameGaze apart = {{0, 0.1F, 0.1F}, {1, 0.9F, 0.9F}};
  EXPECT_LT(judge.score_humans(apart)[kNss], 0);
  EXPECT_EQ(judge.humans_times_chance(apart, 1), 0);
  EXPECT_GT(judge.score_humans({{0, 0.1F, 0.1F}, {1, 0.11F, 0.1F}})[kNss], 5);
  EXPECT_TRUE(std::isnan(judge.score_humans({apart[0]})[kNss]));
}

TEST(FrameJudge, TheHumanScoreIsThatOfAFineGrid) {
  const FrameGaze gaze = {{0, 0.01F, 0.5F}, {1, 0.03F, 0.52F}, {2, 0.02F, 0.46F}, {3, 0.8F, 0.99F}};
  double expected = 0;
  for (const GazePoint& viewer : gaze) {
    FrameGaze others = gaze;
    others.erase(others.begin() + viewer.viewer);
    const GazeMap map = gaze_density(others, {1400, 700}, degrees_to_heights(1));
    expected += times_chance(map, std::array{cell_of(viewer, map.size())}) / gaze.size();
  }
  EXPECT_NEAR(FrameJudge(2, kDefaultViewingDistance, {}).humans_times_chance(gaze, 1), expected,
              0.02 * expected);
}

TEST(LocalNss, IgnoresAPeakOutsideItsWindow) {
  GazeMap map(60, 80, 0.0F);
  map(0, 0) = 1;
  map(40, 40) = 100;
  // One lit cell among n stands sqrt(n - 1) deviations above their mean; the corner leaves 6x6.
  EXPECT_NEAR(local_nss(map, {0, 0}, 11), std::sqrt(35), 1e-5);
  EXPECT_LT(local_nss(map, {0, 0}, 161), 1);
}

TEST(Spotlight, LetsThroughThreeTenthsOfTheLight) {
  const cv::Mat1f mask = spotlight_mask(gaze_density({{0, 0.5F, 0.5F}}, {64, 36}, 0.1));
  EXPECT_NEAR(cv::mean(mask)[0], 0.3, 0.001);
  EXPECT_EQ(cv::norm(mask, cv::NORM_INF), 1);
}

TEST(HistogramTests, SimulationTellsAShiftFromNone) {
  const cv::Mat1d first({1, 4}, {4e9, 0, 3e9, 3e9});
  const cv::Mat1d shifted({1, 4}, {3e5, 0, 3e5, 4e5});
  std::mt19937 random(1);
  const TestResult different = simulated_kolmogorov_smirnov_test(first, shifted, random);
  EXPECT_NEAR(different.statistic, 0.1, 0.01);
  EXPECT_LT(different.p, 1e-30);
  EXPECT_GT(simulated_kolmogorov_smirnov_test(first, first, random).p, 0.3);
  EXPECT_LT(simulated_t_test(first, shifted, random).p, 1e-30);
}

TEST(HistogramTests, TooFewValuesGiveNoAnswer) {
  EXPECT_TRUE(std::isnan(homogeneity_test(cv::Mat1d(1, 3, 1.0), cv::Mat1d(1, 3, 1.0)).test.p));
  EXPECT_TRUE(std::isnan(one_sample_t_test(std::array{1.0}, 0).p));
  EXPECT_TRUE(std::isnan(two_sample_t_test({}, std::array{1.0, 2.0, 4.0}).p));
}

TEST(Table, PrintsForPeopleAndForPrograms) {
  const Table table{{{"clip"}, {"nss", "{:.1f}"}}, {{"=1+\"2\"", -0.25}, {"a\nb", std::nan("")}}};
  EXPECT_EQ(table_as_text(table), "clip     nss\n=1+\"2\"  -0.2\na?b        -\n");
  EXPECT_EQ(table_as_csv(table), "clip,nss\n\"'=1+\"\"2\"\"\",-0.25\n\"a\nb\",\n");
  EXPECT_EQ(table_as_json(table)[1].dump(), R"({"clip":"a\nb","nss":null})");
}

}  // namespace
}  // namespace fovea
