#pragma once

#include <opencv2/core.hpp>

// Non-negative matrix factorization by the multiplicative updates of Lee and Seung (2001), for the
// squared error: patterns ~ activations * codebook. Patterns and primitives are rows.
namespace fovea::gap {

inline constexpr int kActivationUpdates = 20;

/// A codebook of `size` localized primitive patterns, each of length 1.
cv::Mat1f learn_codebook(const cv::Mat1f& patterns, int size, cv::RNG& random);

/// Updates the activations alone, from equal ones.
cv::Mat1f activations(const cv::Mat1f& patterns, const cv::Mat1f& codebook);

}  // namespace fovea::gap
