#include "predictor/gap/nmf.h"

#include <Eigen/Core>
#include <algorithm>

#include "predictor/parallel.h"

namespace fovea::gap {
namespace {

constexpr int kCodebookUpdates = 150;
constexpr int kPatternsInBatch = 256;
// Keeps factors from zero, which they could never leave, and products from being denormal.
constexpr float kLeastFactor = 1e-9F;

using Factor = Eigen::MatrixXf;

/// The same memory, so each row of the cv::Mat is a column.
Eigen::Map<Factor> as_columns(cv::Mat1f rows) {
  return {rows[0], rows.cols, rows.rows};
}

void update_factor(Eigen::Map<Factor> factor, const Factor& numerator, const Factor& denominator) {
  factor =
      (factor.array() * numerator.array() / (denominator.array() + kLeastFactor)).max(kLeastFactor);
}

/// H <- H * (W'V) / (W'W H), `updates` times.
void update_activations(const cv::Mat1f& patterns, const cv::Mat1f& codebook, int updates,
                        const cv::Mat1f& found) {
  const Factor transposed = as_columns(codebook).transpose();
  const Factor overlaps = transposed * as_columns(codebook);
  parallel_for((patterns.rows + kPatternsInBatch - 1) / kPatternsInBatch, [&](std::size_t batch) {
    const int first = batch * kPatternsInBatch;
    const cv::Range rows(first, std::min(first + kPatternsInBatch, patterns.rows));
    const Factor matches = transposed * as_columns(patterns.rowRange(rows));
    const Eigen::Map<Factor> weights = as_columns(found.rowRange(rows));
    Factor explained;
    for (int i = 0; i < updates; ++i) {
      explained.noalias() = overlaps * weights;
      update_factor(weights, matches, explained);
    }
  });
}

}  // namespace

cv::Mat1f learn_codebook(const cv::Mat1f& patterns, int size, cv::RNG& random) {
  cv::Mat1f codebook(size, patterns.cols);
  cv::Mat1f found(patterns.rows, size);
  random.fill(codebook, cv::RNG::UNIFORM, 0, 1);
  random.fill(found, cv::RNG::UNIFORM, 0, 1);
  for (int i = 0; i < kCodebookUpdates; ++i) {
    update_activations(patterns, codebook, 1, found);
    // W <- W * (V H') / (W H H')
    const Factor transposed = as_columns(found).transpose();
    const Factor overlaps = as_columns(found) * transposed;
    update_factor(as_columns(codebook), as_columns(patterns) * transposed,
                  as_columns(codebook) * overlaps);
  }
  for (int i = 0; i < size; ++i) cv::normalize(codebook.row(i), codebook.row(i));
  return codebook;
}

cv::Mat1f activations(const cv::Mat1f& patterns, const cv::Mat1f& codebook) {
  cv::Mat1f found(patterns.rows, codebook.rows, 1.0F);
  update_activations(patterns, codebook, kActivationUpdates, found);
  return found;
}

}  // namespace fovea::gap
