#include "tools/analysis/histogram_tests.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace fovea {
namespace {

constexpr int kSimulationTrials = 100;
constexpr int kSimulationDraws = 10'000;
constexpr double kLeastExpectedCount = 5;

/// The chance that Kolmogorov's distribution exceeds `lambda`.
double kolmogorov_tail(double lambda) {
  if (lambda < 0.2) return 1;  // To twelve digits, and the series converges slowly there.
  double sum = 0;
  for (int j = 1; j <= 100; ++j) {
    sum += (j % 2 == 1 ? 2 : -2) * std::exp(-2 * lambda * lambda * j * j);
  }
  return std::clamp(sum, 0.0, 1.0);
}

/// The histogram of random draws: each bin takes its binomial share of the draws that are left.
cv::Mat1d draw_from(const cv::Mat1d& histogram, std::mt19937& random) {
  cv::Mat1d drawn(histogram.size(), 0.0);
  double counts_left = cv::sum(histogram)[0];
  int draws_left = kSimulationDraws;
  for (int bin = 0; bin < histogram.cols && draws_left > 0; ++bin) {
    const double count = histogram(0, bin);
    const int draws = count >= counts_left
                          ? draws_left
                          : std::binomial_distribution(draws_left, count / counts_left)(random);
    drawn(0, bin) = draws;
    draws_left -= draws;
    counts_left -= count;
  }
  return drawn;
}

std::vector<double> values_in(const cv::Mat1d& histogram) {
  std::vector<double> values;
  for (int bin = 0; bin < histogram.cols; ++bin) {
    values.insert(values.end(), static_cast<std::size_t>(histogram(0, bin)), bin);
  }
  return values;
}

cv::Mat1d with_merged_bins(const cv::Mat1d& histogram, int factor) {
  cv::Mat1d merged((histogram.rows - 1) / factor + 1, (histogram.cols - 1) / factor + 1, 0.0);
  for (int y = 0; y < histogram.rows; ++y) {
    for (int x = 0; x < histogram.cols; ++x) merged(y / factor, x / factor) += histogram(y, x);
  }
  return merged;
}

}  // namespace

TestResult kolmogorov_smirnov_test(const cv::Mat1d& first, const cv::Mat1d& second) {
  const double first_total = cv::sum(first)[0];
  const double second_total = cv::sum(second)[0];
  double gap = 0;
  double widest = 0;
  for (int bin = 0; bin < first.cols; ++bin) {
    gap += first(0, bin) / first_total - second(0, bin) / second_total;
    widest = std::max(widest, std::abs(gap));
  }
  const double root = std::sqrt(first_total * second_total / (first_total + second_total));
  return {.statistic = widest, .p = kolmogorov_tail((root + 0.12 + 0.11 / root) * widest)};
}

TestResult simulated_kolmogorov_smirnov_test(const cv::Mat1d& first, const cv::Mat1d& second,
                                             std::mt19937& random) {
  std::vector<double> statistics;
  std::vector<double> chances;
  for (int trial = 0; trial < kSimulationTrials; ++trial) {
    const cv::Mat1d drawn = draw_from(first, random);
    const TestResult result = kolmogorov_smirnov_test(drawn, draw_from(second, random));
    statistics.push_back(result.statistic);
    chances.push_back(result.p);
  }
  return {.statistic = median(statistics), .p = median(chances)};
}

TestResult simulated_t_test(const cv::Mat1d& first, const cv::Mat1d& second, std::mt19937& random) {
  const std::vector<double> drawn = values_in(draw_from(first, random));
  return two_sample_t_test(drawn, values_in(draw_from(second, random)));
}

Homogeneity homogeneity_test(const cv::Mat1d& first, const cv::Mat1d& second) {
  const cv::Mat1d both = first + second;
  const double share = cv::sum(first)[0] / cv::sum(both)[0];
  const auto is_too_thin = [&](double count) {
    return count > 0 && count * std::min(share, 1 - share) < kLeastExpectedCount;
  };
  int factor = 1;
  cv::Mat1d totals = both;
  while (totals.total() > 1 && std::any_of(totals[0], totals[0] + totals.total(), is_too_thin)) {
    totals = with_merged_bins(both, ++factor);
  }

  // Given a bin's total, the first sample's part of it is binomial with p = share.
  const cv::Mat1d counts = with_merged_bins(first, factor);
  double statistic = 0;
  for (int bin = 0; bin < static_cast<int>(totals.total()); ++bin) {
    const double expected = totals(bin) * share;
    if (expected > 0) statistic += std::pow(counts(bin) - expected, 2) / (expected * (1 - share));
  }
  return {chi_squared_result(statistic, cv::countNonZero(totals) - 1), factor};
}

}  // namespace fovea
