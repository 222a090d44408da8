#include "tests/predictor/density/plain_density.h"

#include <algorithm>
#include <cmath>

namespace fovea::test::plain {
namespace {

cv::Mat3d ycbcr_of(const Picture& picture) {
  cv::Mat3d colors(picture.content.size());
  for (int y = 0; y < colors.rows; ++y) {
    for (int x = 0; x < colors.cols; ++x) {
      const cv::Vec3b pixel = picture.rgb(picture.content.tl() + cv::Point(x, y));
      const double r = pixel[0] / 255.0;
      const double g = pixel[1] / 255.0;
      const double b = pixel[2] / 255.0;
      colors(y, x) = {(65.481 * r + 128.553 * g + 24.966 * b + 16) / 255,
                      (-37.797 * r - 74.203 * g + 112 * b + 128) / 255,
                      (112 * r - 93.786 * g - 18.214 * b + 128) / 255};
    }
  }
  return colors;
}

int bin_of(double value) {
  return static_cast<int>(std::abs(value) / 0.01);
}

}  // namespace

Frame::Frame(const std::vector<Picture>& pictures)
    : colors_(ycbcr_of(pictures.back())), average_(ycbcr_of(pictures.front())) {
  for (std::size_t t = 1; t + 1 < pictures.size(); ++t) {
    average_ = 0.4 * ycbcr_of(pictures[t]) + 0.6 * average_;
  }
}

cv::Vec3d Frame::measure(int feature, cv::Point pixel) const {
  const auto at = [&](int dx, int dy) {
    return colors_(std::clamp(pixel.y + dy, 0, colors_.rows - 1),
                   std::clamp(pixel.x + dx, 0, colors_.cols - 1));
  };
  if (feature < 2) return at(0, 0);
  if (feature < 4) return 4 * at(0, 0) - at(-1, 0) - at(1, 0) - at(0, -1) - at(0, 1);
  return at(0, 0) - average_(pixel);
}

std::vector<Bin> Frame::values(int feature, cv::Point center, double radius) const {
  std::vector<cv::Point> patch;
  for (int y = 0; y < colors_.rows; ++y) {
    if (std::abs(y - center.y) > radius) continue;
    for (int x = 0; x < colors_.cols; ++x) {
      if (std::hypot(x - center.x, y - center.y) <= radius) patch.emplace_back(x, y);
    }
  }
  std::vector<Bin> bins;
  if (feature < 6) {
    for (const cv::Point pixel : patch) {
      const cv::Vec3d value = measure(feature, pixel);
      bins.push_back(feature % 2 == 0 ? Bin(0, bin_of(value[0]))
                                      : Bin(bin_of(value[2]), bin_of(value[1])));
    }
    return bins;
  }
  double mean = 0;
  for (const cv::Point pixel : patch) mean += colors_(pixel)[feature - 6] / patch.size();
  double squares = 0;
  for (const cv::Point pixel : patch) squares += std::pow(colors_(pixel)[feature - 6] - mean, 2);
  return {{0, bin_of(std::sqrt(squares / (patch.size() - 1)))}};
}

}  // namespace fovea::test::plain
