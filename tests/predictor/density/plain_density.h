#pragma once

#include <map>
#include <utility>
#include <vector>

#include "fovea/shared/picture.h"

// The thesis's formulas read plainly, a pixel at a time, to check the fast code against. Nothing
// here calls that code. Positions count from the corner of a picture's content.
namespace fovea::test::plain {

using Bin = std::pair<int, int>;  // Row and column.
using Counts = std::map<Bin, double>;

/// The last of a run of pictures, 25 to the second.
class Frame {
 public:
  explicit Frame(const std::vector<Picture>& pictures);

  [[nodiscard]] cv::Size size() const { return colors_.size(); }

  /// The values of a feature, by its place in the thesis's Table 6, in a patch: one for each pixel,
  /// or for contrast one in all.
  [[nodiscard]] std::vector<Bin> values(int feature, cv::Point center, double radius) const;

 private:
  [[nodiscard]] cv::Vec3d measure(int feature, cv::Point pixel) const;

  cv::Mat3d colors_;
  cv::Mat3d average_;
};

}  // namespace fovea::test::plain
