#include "tools/statistics.h"

#include <algorithm>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

namespace fovea {
namespace {

constexpr double kNoAnswer = std::numeric_limits<double>::quiet_NaN();

/// The sum of the products of both series' distances from their means.
double joint_scatter(std::span<const double> first, std::span<const double> second) {
  const double first_mean = mean(first);
  const double second_mean = mean(second);
  double sum = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    sum += (first[i] - first_mean) * (second[i] - second_mean);
  }
  return sum;
}

double standard_error(std::span<const double> values) {
  const double count = values.size();
  return std::sqrt(joint_scatter(values, values) / (count - 1) / count);
}

}  // namespace

double mean(std::span<const double> values) {
  if (values.empty()) return kNoAnswer;
  return std::accumulate(values.begin(), values.end(), 0.0) / values.size();
}

double median(std::vector<double> values) {
  if (values.empty()) return kNoAnswer;
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

double correlation(std::span<const double> first, std::span<const double> second) {
  return joint_scatter(first, second) /
         std::sqrt(joint_scatter(first, first) * joint_scatter(second, second));
}

Interval confidence_interval(std::span<const double> values, double level) {
  if (values.size() < 2) return {kNoAnswer, kNoAnswer};
  const boost::math::students_t distribution(values.size() - 1.0);
  const double margin = quantile(distribution, (1 + level) / 2) * standard_error(values);
  return {mean(values) - margin, mean(values) + margin};
}

TestResult t_test_result(double statistic, double degrees_of_freedom) {
  if (degrees_of_freedom < 1 || std::isnan(statistic)) return {kNoAnswer, kNoAnswer, kNoAnswer};
  const boost::math::students_t distribution(degrees_of_freedom);
  return {statistic, degrees_of_freedom, 2 * cdf(distribution, -std::abs(statistic))};
}

TestResult chi_squared_result(double statistic, double degrees_of_freedom) {
  if (degrees_of_freedom < 1 || std::isnan(statistic)) return {kNoAnswer, kNoAnswer, kNoAnswer};
  const boost::math::chi_squared distribution(degrees_of_freedom);
  return {statistic, degrees_of_freedom, cdf(complement(distribution, statistic))};
}

TestResult one_sample_t_test(std::span<const double> values, double expected_mean) {
  return t_test_result((mean(values) - expected_mean) / standard_error(values),
                       values.size() - 1.0);
}

TestResult paired_t_test(std::span<const double> first, std::span<const double> second) {
  std::vector<double> differences(first.size());
  std::ranges::transform(first, second, differences.begin(), std::minus());
  return one_sample_t_test(differences, 0);
}

TestResult two_sample_t_test(std::span<const double> first, std::span<const double> second) {
  const double freedom = first.size() + second.size() - 2.0;
  const double variance = (joint_scatter(first, first) + joint_scatter(second, second)) / freedom;
  const double error = std::sqrt(variance / first.size() + variance / second.size());
  return t_test_result((mean(first) - mean(second)) / error, freedom);
}

}  // namespace fovea
