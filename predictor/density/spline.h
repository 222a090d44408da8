#pragma once

#include <opencv2/core.hpp>
#include <span>

namespace fovea::density {

/// The natural bicubic spline through a grid of at least 2x2 knots, sampled at the given columns
/// and rows. Those count in knots: 0 is the first, 1.5 halfway between the second and the third.
cv::Mat1f sample_spline(const cv::Mat1f& knots, std::span<const double> columns,
                        std::span<const double> rows);

}  // namespace fovea::density
