#pragma once

#include <algorithm>
#include <array>
#include <opencv2/core.hpp>
#include <vector>

namespace fovea::density {

inline constexpr int kRadii = 4;
inline constexpr std::array<double, kRadii> kRadiusDegrees = {0.5, 1, 1.5, 2};

/// A round patch of pixels, which an image's edges may cut.
class Disc {
 public:
  explicit Disc(double radius = 0);

  /// Calls visit(y, x_begin, x_end) for each of its rows. The center is inside the image.
  template <typename Visitor>
  void for_each_row(cv::Point center, cv::Size image, Visitor visit) const {
    const int reach = static_cast<int>(half_widths_.size()) - 1;
    const int last = std::min(center.y + reach, image.height - 1);
    for (int y = std::max(center.y - reach, 0); y <= last; ++y) {
      const int half = half_widths_[std::abs(y - center.y)];
      visit(y, std::max(center.x - half, 0), std::min(center.x + half + 1, image.width));
    }
  }

  [[nodiscard]] int area(cv::Point center, cv::Size image) const;

 private:
  std::vector<int> half_widths_;  // By distance from the middle row.
};

/// The four patches, for pictures of that height.
std::array<Disc, kRadii> patch_discs(int picture_height, double viewing_distance);

/// Running sums along each row of an image of vectors, so that a sum over a disc takes two
/// look-ups for each row.
template <typename Vector>
class RowSums {
 public:
  /// The image is `to_vector` of each pixel.
  template <typename Pixel, typename Conversion>
  void assign(const cv::Mat_<Pixel>& pixels, Conversion to_vector) {
    size_ = pixels.size();
    sums_.resize(static_cast<std::size_t>(size_.width + 1) * size_.height);
    Vector* out = sums_.data();
    for (int y = 0; y < pixels.rows; ++y) {
      const Pixel* row = pixels[y];
      Vector sum{};
      *out++ = sum;
      for (int x = 0; x < pixels.cols; ++x) {
        const Vector value = to_vector(row[x]);
#pragma GCC unroll 8
        for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += value[i];
        *out++ = sum;
      }
    }
  }

  /// Calls add(after, before) for each row of the disc: the running sums at its two ends.
  template <typename Adder>
  void over(const Disc& disc, cv::Point center, Adder add) const {
    disc.for_each_row(center, size_, [&](int y, int begin, int end) {
      const Vector* row = &sums_[static_cast<std::size_t>(size_.width + 1) * y];
      add(row[end], row[begin]);
    });
  }

 private:
  cv::Size size_;
  std::vector<Vector> sums_;
};

/// The contrast feature: the sample standard deviation of each channel in a patch.
class ContrastMeter {
 public:
  void assign(const cv::Mat3f& colors);

  /// The histogram bins of Y, Cb and Cr.
  [[nodiscard]] cv::Vec3w bins(const Disc& disc, cv::Point center) const;

 private:
  using Moments = std::array<double, 7>;  // The count, three values and their squares.
  RowSums<Moments> moments_;
};

}  // namespace fovea::density
