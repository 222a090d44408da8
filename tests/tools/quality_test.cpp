#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>

#include "tools/quality/bd_rate.h"
#include "tools/quality/scorer.h"

namespace fovea {
namespace {

const std::vector<RateQuality> kJctVcAnchor = {
    {108048.8736, 43.6471}, {61279.976, 40.3953}, {33905.6656, 37.247}, {18883.6928, 34.2911}};

TEST(BdRate, MatchesTheJctVcExample) {
  const std::vector<RateQuality> test = {
      {108061.2784, 43.6768}, {61299.9936, 40.4232}, {33928.7472, 37.2761}, {18910.912, 34.3147}};
  EXPECT_NEAR(bd_rate(kJctVcAnchor, test).value(), -0.465215, 5e-7);
}

TEST(BdRate, IsTheFactorBetweenScaledCurves) {
  EXPECT_TRUE(rc::check([] {
    const int percent = *rc::gen::inRange(-90, 200);
    std::vector<RateQuality> test = kJctVcAnchor;
    for (RateQuality& point : test) point.rate *= 1 + percent / 100.0;
    RC_ASSERT(std::abs(bd_rate(kJctVcAnchor, test).value() - percent) < 1e-9);
  }));
}

TEST(BdRate, GivesNoNumberForCurvesThatAllowNone) {
  using Curve = std::vector<RateQuality>;
  for (const Curve& test :
       {Curve{{100, 20}, {200, 30}}, Curve{{100, 40}}, Curve{{100, 40}, {200, 40}},
        Curve{{200, 36}, {100, 40}}, Curve{{100, 36}, {200, HUGE_VAL}}}) {
    EXPECT_FALSE(bd_rate(kJctVcAnchor, test));
  }
}

TEST(Pchip, MatchesSciPyWhereTheDataTurn) {
  const Pchip curve = Pchip::through({{3, 1}, {0, 0}, {1, 2}, {4, 5}}).value();
  EXPECT_NEAR(curve(0.5), 1.354166667, 1e-9);
  EXPECT_NEAR(curve(3.5), 2.3125, 1e-9);
  EXPECT_NEAR(curve.integral(0.5, 3.5), 4.618055556, 1e-9);
}

/// SSIM of one 8x8 window, straight from its definition.
double plain_window_ssim(const cv::Mat& source, const cv::Mat& coded, double peak) {
  cv::Mat1d a;
  cv::Mat1d b;
  source.convertTo(a, CV_64F);
  coded.convertTo(b, CV_64F);
  const double mean_a = cv::mean(a)[0];
  const double mean_b = cv::mean(b)[0];
  a -= mean_a;
  b -= mean_b;
  const double c1 = std::pow(0.01 * peak, 2) / 64;  // The 64 is x264's.
  const double c2 = std::pow(0.03 * peak, 2);
  return (2 * mean_a * mean_b + c1) * (2 * a.dot(b) / 63 + c2) /
         ((mean_a * mean_a + mean_b * mean_b + c1) * ((a.dot(a) + b.dot(b)) / 63 + c2));
}

TEST(FrameErrors, MatchTheirDefinitionsAtAnySizeAndDepth) {
  EXPECT_TRUE(rc::check([] {
    const int depth = *rc::gen::element(8, 10, 12);
    const cv::Size size(*rc::gen::inRange(8, 70), *rc::gen::inRange(8, 30));
    cv::RNG random(*rc::gen::arbitrary<unsigned>());
    cv::Mat source(size, depth == 8 ? CV_8U : CV_16U);
    cv::Mat coded(size, source.type());
    random.fill(source, cv::RNG::UNIFORM, 0, 1 << depth);
    random.fill(coded, cv::RNG::UNIFORM, 0, 1 << depth);
    const FrameErrors errors = compare_luma(source, coded, depth);
    RC_ASSERT(std::abs(errors.mse / plane_mse(source, coded, depth) - 1) < 1e-6);
    const cv::Point cell(*rc::gen::inRange(0, errors.ssim.cols),
                         *rc::gen::inRange(0, errors.ssim.rows));
    const cv::Rect window(cell * 4, cv::Size(8, 8));
    const double expected = plain_window_ssim(source(window), coded(window), (1 << depth) - 1);
    RC_ASSERT(std::abs(errors.ssim(cell) - expected) < 1e-6);
  }));
}

/// A grey picture of 320x160 whose left and right halves are off by these levels.
FrameErrors errors_by_half(int left, int right) {
  const cv::Mat1b source(160, 320, 100);
  cv::Mat1b coded(source.size(), 100 + right);
  coded.colRange(0, 160) = 100 + left;
  return compare_luma(source, coded, 8);
}

double psnr_of_error(double levels) {
  return 20 * std::log10(255 / levels);
}

TEST(Scorer, WeighsErrorsByWherePeopleLook) {
  Scorer scorer({}, 2);
  FrameGaze gaze(9, {0, 0.2F, 0.5F});
  gaze.push_back({9, 0.8F, 0.5F});
  GazeMap prediction(20, 40, 0.0F);
  prediction(cv::Rect(4, 8, 4, 4)) = 1;
  scorer.add(errors_by_half(1, 10), gaze, prediction);
  scorer.add(errors_by_half(1, 10), {}, prediction);
  const Scores scores = scorer.summary();
  EXPECT_NEAR(scores[Metric::kPsnrY], psnr_of_error(std::sqrt(50.5)), 1e-4);
  EXPECT_NEAR(scores[Metric::kEwpsnr], psnr_of_error(std::sqrt(0.9 + 10)), 1e-3);
  EXPECT_NEAR(scores[Metric::kWorstGlances], psnr_of_error(10), 0.01);
  EXPECT_NEAR(scores[Metric::kPsnrInside], psnr_of_error(1), 1e-4);
  EXPECT_NEAR(scores[Metric::kPredictedEwpsnr], psnr_of_error(1), 1e-3);
  EXPECT_DOUBLE_EQ(scores[Metric::kInsideArea], 0.02);
  EXPECT_GT(scores[Metric::kEwssim], scores[Metric::kSsimY]);
}

TEST(Scorer, TellsFlickerFromPulseAndBothFromSteadyError) {
  const auto after = [](int first, int second) {
    Scorer scorer({}, 2);
    for (const int levels : {first, second}) scorer.add(errors_by_half(levels, levels), {}, {});
    return scorer.summary();
  };
  EXPECT_EQ(after(9, 9)[Metric::kFlicker], 0);
  EXPECT_EQ(after(9, 9)[Metric::kPulse], 0);
  EXPECT_EQ(after(3, -3)[Metric::kFlicker], 6);
  EXPECT_EQ(after(3, -3)[Metric::kPulse], 0);
  EXPECT_NEAR(after(0, 3)[Metric::kPulse], 10, 1e-4);
}

}  // namespace
}  // namespace fovea
