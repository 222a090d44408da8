// Values from pysaliency 0.2.22 and SciPy 1.17, as validation_values.py prints them, and from the
// tables of Johannesson (2005).

#include <gtest/gtest.h>

#include <array>

#include "predictor/density/spline.h"
#include "tools/analysis/histogram_tests.h"
#include "tools/validation/saliency_metrics.h"

namespace fovea {
namespace {

cv::Mat1f modular_pattern(int a, int b, int levels) {
  cv::Mat1f map(9, 16);
  for (int y = 0; y < map.rows; ++y) {
    for (int x = 0; x < map.cols; ++x) map(y, x) = (a * x + b * y + x * y) % levels;
  }
  return map;
}

void expect_test_result(const TestResult& found, const TestResult& expected) {
  EXPECT_NEAR(found.statistic, expected.statistic, 1e-9);
  EXPECT_EQ(found.degrees_of_freedom, expected.degrees_of_freedom);
  EXPECT_NEAR(found.p, expected.p, 1e-9);
}

TEST(Pysaliency, AgreesOnEveryMetric) {
  const GazeMap predicted = modular_pattern(3, 5, 11);
  const GazeMap recorded = modular_pattern(3, 4, 11);
  const GazeMap baseline = modular_pattern(1, 2, 7) + 1;
  const std::vector<cv::Point> gaze = {{3, 0}, {7, 4}, {15, 8}, {0, 2}, {10, 6}, {3, 0}};
  const std::vector<cv::Point> elsewhere = {{1, 1},  {2, 3},  {4, 5}, {8, 7},
                                            {12, 8}, {13, 2}, {0, 0}};
  EXPECT_NEAR(nss(predicted, gaze), 0.902999757, 1e-6);
  EXPECT_NEAR(auc(predicted, gaze), 0.767939815, 1e-6);
  EXPECT_NEAR(shuffled_auc(predicted, gaze, elsewhere), 0.773809524, 1e-6);
  EXPECT_NEAR(information_gain(predicted, baseline, gaze), 0.535014394, 1e-6);
  EXPECT_NEAR(linear_correlation(predicted, recorded), 0.108549511, 1e-6);
  EXPECT_NEAR(similarity(predicted, recorded), 0.654351475, 1e-6);
  EXPECT_NEAR(kl_divergence(predicted, recorded), 3.150912495, 1e-5);
}

TEST(SciPy, AgreesOnStudentsTests) {
  const std::array first = {2.1, 3.4, 1.9, 5.6, 4.4, 3.8};
  const std::array second = {1.7, 2.9, 2.2, 4.1, 3.0, 3.1};
  expect_test_result(one_sample_t_test(first, 2), {2.6782235448, 5, 0.0439134860});
  expect_test_result(paired_t_test(first, second), {2.5503773797, 5, 0.0512425266});
  expect_test_result(two_sample_t_test(first, std::span(second).first(4)),
                     {0.9793172322, 8, 0.3561061243});
  EXPECT_NEAR(confidence_interval(first).low, 2.0616269023, 1e-9);
  EXPECT_NEAR(confidence_interval(first).high, 5.0050397644, 1e-9);
  EXPECT_NEAR(correlation(first, second), 0.9492508732, 1e-9);
}

TEST(SciPy, AgreesOnTheTestsOfHistograms) {
  const cv::Mat1d near({1, 6}, {30, 55, 80, 41, 0, 24});
  const cv::Mat1d far({1, 6}, {90, 120, 110, 95, 0, 35});
  expect_test_result(kolmogorov_smirnov_test(near, far), {0.0971014493, 0, 0.1067242670});
  expect_test_result(homogeneity_test(near, far).test, {12.5040695573, 4, 0.0139712632});

  const Homogeneity flat = homogeneity_test(modular_pattern(3, 5, 11), modular_pattern(3, 4, 11));
  EXPECT_EQ(flat.merged, 2);
  expect_test_result(flat.test, {44.0517776073, 39, 0.2663751428});
}

TEST(SciPy, AgreesOnTheSpline) {
  const cv::Mat1f expected({2, 3}, {3.9912612, 7.4452083, 3.9419931,  //
                                    2.9686088, 6.9233504, 9.4018317});
  const cv::Mat1f found = density::sample_spline(modular_pattern(3, 5, 11),
                                                 std::array{0.5, 6.2, 15.0}, std::array{0.25, 7.5});
  EXPECT_LT(cv::norm(found, expected, cv::NORM_INF), 1e-4);
}

// The margins are what the rounding of the printed statistics allows.
TEST(Johannesson, PublishedStatisticsGiveThePublishedChances) {
  EXPECT_NEAR(t_test_result(11.62, 5841).p / 6.77e-31, 1, 0.06);
  EXPECT_NEAR(t_test_result(35.96, 11682).p / 1.01e-268, 1, 0.18);
  // Table 8 has 0.0893 for I_Y, with p below 1e-34.
  const double p =
      kolmogorov_smirnov_test(cv::Mat1d({1, 2}, {5893, 4107}), cv::Mat1d(1, 2, 5000)).p;
  EXPECT_LT(p, 1e-34);
  EXPECT_GT(p, 1e-35);
}

}  // namespace
}  // namespace fovea
