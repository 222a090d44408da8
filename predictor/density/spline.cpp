#include "predictor/density/spline.h"

#include <algorithm>
#include <vector>

namespace fovea::density {
namespace {

/// A sixth of the second derivative down each column: the solution, by Thomas's algorithm, of
/// m[i-1] + 4 m[i] + m[i+1] = k[i-1] - 2 k[i] + k[i+1] with zeros at both ends.
cv::Mat1f spline_bends(const cv::Mat1f& knots) {
  cv::Mat1f bends(knots.size(), 0.0F);
  std::vector<float> pivots(knots.rows, 0.0F);
  for (int y = 1; y + 1 < knots.rows; ++y) {
    pivots[y] = 1 / (4 - pivots[y - 1]);
    for (int x = 0; x < knots.cols; ++x) {
      const float curve = knots(y - 1, x) - 2 * knots(y, x) + knots(y + 1, x);
      bends(y, x) = (curve - bends(y - 1, x)) * pivots[y];
    }
  }
  for (int y = knots.rows - 2; y > 0; --y) {
    for (int x = 0; x < knots.cols; ++x) bends(y, x) -= pivots[y] * bends(y + 1, x);
  }
  return bends;
}

/// Samples each column's spline, and returns the samples as rows.
cv::Mat1f sample_columns_into_rows(const cv::Mat1f& knots, std::span<const double> positions) {
  const cv::Mat1f bends = spline_bends(knots);
  cv::Mat1f samples(knots.cols, static_cast<int>(positions.size()));
  for (int i = 0; i < samples.cols; ++i) {
    const int y = std::clamp(static_cast<int>(positions[i]), 0, knots.rows - 2);
    const auto next = static_cast<float>(positions[i] - y);
    const float own = 1 - next;
    for (int x = 0; x < knots.cols; ++x) {
      samples(x, i) = own * (knots(y, x) + (own * own - 1) * bends(y, x)) +
                      next * (knots(y + 1, x) + (next * next - 1) * bends(y + 1, x));
    }
  }
  return samples;
}

}  // namespace

cv::Mat1f sample_spline(const cv::Mat1f& knots, std::span<const double> columns,
                        std::span<const double> rows) {
  return sample_columns_into_rows(sample_columns_into_rows(knots, rows), columns);
}

}  // namespace fovea::density
