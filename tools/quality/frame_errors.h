#pragma once

#include <opencv2/core.hpp>
#include <optional>

namespace fovea {

/// The side, in pixels, of the cells that errors are gathered in.
inline constexpr int kErrorCell = 4;

/// How a coded picture's luma differs from its source's, in 8-bit levels whatever the bit depth.
struct FrameErrors {
  double mse = 0;         ///< Over every pixel. The cells leave out a ragged right and bottom edge.
  cv::Mat1f squared;      ///< The mean squared error of each cell.
  cv::Mat1f signed_mean;  ///< The mean error of each cell.
  cv::Mat1f ssim;         ///< Of each window of 2x2 cells, as in ffmpeg's ssim filter.
  std::optional<cv::Vec2d> chroma_mse;  ///< Of U and V, for the caller to fill in.
};

/// The planes are alike in size and type: 8-bit, or 16-bit holding `depth` bits, at most 12.
FrameErrors compare_luma(const cv::Mat& source, const cv::Mat& coded, int depth);

/// Likewise, for any plane, in 8-bit levels.
double plane_mse(const cv::Mat& source, const cv::Mat& coded, int depth);

}  // namespace fovea
