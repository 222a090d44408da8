#pragma once

#include <opencv2/core.hpp>
#include <vector>

namespace fovea::gap {

/// Fisher's discriminant between two sets of rows, neither empty: the inverse of their mean
/// covariance times the difference of their means, as a row. `ridge` times the mean variance is
/// first added to each variance.
cv::Mat1f fisher_discriminant(const cv::Mat1f& positives, const cv::Mat1f& negatives, double ridge);

/// Each row's dot product with `weights`.
std::vector<float> weighted_sums(const cv::Mat1f& rows, const cv::Mat1f& weights);

/// The area under the ROC curve: how often a positive scores above a negative, a tie counting half.
double roc_area(const std::vector<float>& positives, std::vector<float> negatives);

}  // namespace fovea::gap
