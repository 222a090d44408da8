#pragma once

#include <array>
#include <opencv2/core.hpp>

#include "predictor/gap/window.h"

namespace fovea::gap {

/// Of the neighbourhoods of 11 x 11 and 31 x 31 cells.
inline constexpr std::array<int, 2> kRadii = {5, 15};
inline constexpr int kScales = kRadii.size();

/// Every neighbourhood is resized to this side, and projected to as many places.
inline constexpr int kPatchSide = 11;
inline constexpr int kPatternSize = kPatchSide * kSlices;

/// The gap structures of one window at one scale (section 3.1): round any cell, how much saliency
/// there is at each time and at each place on the axis along which it changed most.
class GapStructures {
 public:
  GapStructures(const Slices& slices, int radius);

  /// Writes kPatternSize values: for each place on the axis, its slices.
  void pattern(cv::Point cell, float* values) const;

 private:
  /// One cell's slices, and a spare value that makes them fill whole vector registers.
  using Lifetime = cv::Vec<float, kSlices + 1>;

  [[nodiscard]] cv::Point2f principal_axis(cv::Point cell) const;

  /// Of the history of change round each cell: its sums weighted by 1, x, y, xx, xy and yy.
  std::array<cv::Mat1d, 6> moments_;
  /// Means over blocks of the size of a resized patch's cells, with a margin of the radius.
  cv::Mat_<Lifetime> blocks_;
  std::array<int, kPatchSide> block_offsets_{};
};

}  // namespace fovea::gap
