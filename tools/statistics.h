#pragma once

#include <span>
#include <vector>

// Each function gives NaN where there are too few values for an answer.
namespace fovea {

double mean(std::span<const double> values);
double median(std::vector<double> values);

/// Pearson's coefficient, of two series of the same length.
double correlation(std::span<const double> first, std::span<const double> second);

struct Interval {
  double low = 0;
  double high = 0;
};

/// Student's interval for the mean.
Interval confidence_interval(std::span<const double> values, double level = 0.95);

struct TestResult {
  double statistic = 0;
  double degrees_of_freedom = 0;
  double p = 1;  ///< Two-sided for a t-test.
};

TestResult t_test_result(double statistic, double degrees_of_freedom);
TestResult chi_squared_result(double statistic, double degrees_of_freedom);

TestResult one_sample_t_test(std::span<const double> values, double expected_mean);

/// Tests the differences first[i] - second[i] against zero.
TestResult paired_t_test(std::span<const double> first, std::span<const double> second);

/// Student's test, which pools the variances.
TestResult two_sample_t_test(std::span<const double> first, std::span<const double> second);

}  // namespace fovea
