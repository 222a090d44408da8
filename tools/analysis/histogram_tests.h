#pragma once

#include <opencv2/core.hpp>
#include <random>

#include "tools/statistics.h"

// Tests of whether two histograms of the same size come from one distribution (Johannesson 2005,
// 4.2 and 7.2).
namespace fovea {

/// The two-sample test on histograms of one row, with p by Stephens's approximation.
TestResult kolmogorov_smirnov_test(const cv::Mat1d& first, const cv::Mat1d& second);

/// The medians of the statistic and of p over 100 such tests, each on 10,000 values drawn from
/// either histogram.
TestResult simulated_kolmogorov_smirnov_test(const cv::Mat1d& first, const cv::Mat1d& second,
                                             std::mt19937& random);

/// A t-test of the means of 10,000 values drawn from either histogram of one row.
TestResult simulated_t_test(const cv::Mat1d& first, const cv::Mat1d& second, std::mt19937& random);

struct Homogeneity {
  TestResult test;
  int merged = 1;  ///< How many bins along each dimension were made one.
};

/// The two-sample chi-square test, in one or two dimensions. Bins are merged evenly, and no further
/// than it takes for each that is not empty to expect five values in both samples.
Homogeneity homogeneity_test(const cv::Mat1d& first, const cv::Mat1d& second);

}  // namespace fovea
