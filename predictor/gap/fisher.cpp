#include "predictor/gap/fisher.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <numeric>

namespace fovea::gap {
namespace {

constexpr double kLeastRidge = 1e-6;  // Blank clips leave the covariance singular.

/// Adds half the rows' covariance to `covariance` and returns their mean.
Eigen::VectorXd add_covariance(const cv::Mat1f& rows, Eigen::MatrixXd& covariance) {
  const cv::Mat1d values = rows;
  Eigen::MatrixXd columns = Eigen::Map<const Eigen::MatrixXd>(values[0], rows.cols, rows.rows);
  Eigen::VectorXd mean = columns.rowwise().mean();
  columns.colwise() -= mean;
  covariance.noalias() += columns * columns.transpose() * (0.5 / rows.rows);
  return mean;
}

}  // namespace

cv::Mat1f fisher_discriminant(const cv::Mat1f& positives, const cv::Mat1f& negatives,
                              double ridge) {
  Eigen::MatrixXd within = Eigen::MatrixXd::Zero(positives.cols, positives.cols);
  Eigen::VectorXd between = add_covariance(positives, within);
  between -= add_covariance(negatives, within);
  within.diagonal().array() += ridge * within.diagonal().mean() + kLeastRidge;
  Eigen::VectorXd weights = within.ldlt().solve(between);
  return cv::Mat1d(1, positives.cols, weights.data());
}

std::vector<float> weighted_sums(const cv::Mat1f& rows, const cv::Mat1f& weights) {
  std::vector<float> sums(rows.rows);
  for (int i = 0; i < rows.rows; ++i) {
    sums[i] = std::inner_product(rows[i], rows[i] + rows.cols, weights[0], 0.0F);
  }
  return sums;
}

double roc_area(const std::vector<float>& positives, std::vector<float> negatives) {
  std::ranges::sort(negatives);
  double wins = 0;
  for (const float score : positives) {
    const auto ties = std::equal_range(negatives.begin(), negatives.end(), score);
    wins += (ties.first - negatives.begin()) + 0.5 * (ties.second - ties.first);
  }
  return wins / positives.size() / negatives.size();
}

}  // namespace fovea::gap
