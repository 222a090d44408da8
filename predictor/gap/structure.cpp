#include "predictor/gap/structure.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <vector>

namespace fovea::gap {
namespace {

constexpr int kPatchRadius = kPatchSide / 2;
// The patch's corners lie up to this many places beyond the ends of the axis.
constexpr int kCornerPlaces = 3;
constexpr double kLeastChange = 1e-3;  // In a whole neighbourhood; less is rounding noise.

/// The paper's sum of differences between frames. Signed ones would cancel.
cv::Mat1d history_of_change(const Slices& slices) {
  cv::Mat1f history(slices[0].size(), 0.0F);
  cv::Mat1f change;
  for (int i = 1; i < kSlices; ++i) {
    cv::absdiff(slices[i], slices[i - 1], change);
    history += change;
  }
  return history;
}

std::array<cv::Mat1d, 6> neighbourhood_moments(const cv::Mat1d& history, int radius) {
  std::array<cv::Mat1d, 3> powers;
  for (int offset = -radius; offset <= radius; ++offset) {
    for (int power = 0; power < 3; ++power) powers[power].push_back(std::pow(offset, power));
  }
  constexpr int kOrders[6][2] = {{0, 0}, {1, 0}, {0, 1}, {2, 0}, {1, 1}, {0, 2}};
  std::array<cv::Mat1d, 6> moments;
  for (std::size_t i = 0; i < moments.size(); ++i) {
    cv::sepFilter2D(history, moments[i], CV_64F, powers[kOrders[i][0]], powers[kOrders[i][1]],
                    {-1, -1}, 0, cv::BORDER_CONSTANT);
  }
  return moments;
}

}  // namespace

GapStructures::GapStructures(const Slices& slices, int radius)
    : moments_(neighbourhood_moments(history_of_change(slices), radius)) {
  const int block_radius = radius / kPatchSide;
  for (int i = 0; i < kPatchSide; ++i) {
    block_offsets_[i] = block_radius + cvRound(1.0 * i * (radius - block_radius) / kPatchRadius);
  }
  std::vector<cv::Mat> planes(Lifetime::channels);
  for (int i = 0; i < kSlices; ++i) {
    cv::copyMakeBorder(slices[i], planes[i], radius, radius, radius, radius, cv::BORDER_CONSTANT);
    cv::blur(planes[i], planes[i], cv::Size(2 * block_radius + 1, 2 * block_radius + 1));
  }
  planes.back() = cv::Mat1f(planes.front().size(), 0.0F);
  cv::merge(planes, blocks_);
}

/// The first principal component of endless samples from the history.
cv::Point2f GapStructures::principal_axis(cv::Point cell) const {
  const double total = moments_[0](cell);
  if (total < kLeastChange) return {1, 0};
  const double x = moments_[1](cell) / total;
  const double y = moments_[2](cell) / total;
  const double xx = moments_[3](cell) / total - x * x;
  const double xy = moments_[4](cell) / total - x * y;
  const double yy = moments_[5](cell) / total - y * y;
  const float angle = std::atan2(static_cast<float>(2 * xy), static_cast<float>(xx - yy)) / 2;
  return {std::cos(angle), std::sin(angle)};
}

void GapStructures::pattern(cv::Point cell, float* values) const {
  const cv::Point2f axis = principal_axis(cell);
  float sums[kPatchSide + 2 * kCornerPlaces][Lifetime::channels] = {};
  for (int y = 0; y < kPatchSide; ++y) {
    const Lifetime* row = blocks_[cell.y + block_offsets_[y]] + cell.x;
    const float row_place = kCornerPlaces + kPatchRadius + (y - kPatchRadius) * axis.y;
    for (int x = 0; x < kPatchSide; ++x) {
      const float place = row_place + (x - kPatchRadius) * axis.x;
      const int below = static_cast<int>(place);
      const float upper_share = place - below;
      const float* saliency = row[block_offsets_[x]].val;
#pragma omp simd
      for (int i = 0; i < Lifetime::channels; ++i) {
        sums[below][i] += (1 - upper_share) * saliency[i];
        sums[below + 1][i] += upper_share * saliency[i];
      }
    }
  }
  // An eigenvector's sign is free. The one in which saliency drifts forward makes "behind" and
  // "ahead" mean the same for motion in any direction.
  float drift = 0;
  for (int place = 0; place < kPatchSide; ++place) {
    const float* now = sums[kCornerPlaces + place] + kSlices / 2;
    for (int i = 1; i <= kSlices / 2; ++i) {
      drift += (place - kPatchRadius) * i * (now[i] - now[-i]);
    }
  }
  for (int place = 0; place < kPatchSide; ++place) {
    const int from = drift < 0 ? kPatchSide - 1 - place : place;
    std::copy_n(sums[kCornerPlaces + from], kSlices, values + place * kSlices);
  }
}

}  // namespace fovea::gap
