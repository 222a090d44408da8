#include "predictor/density/patch.h"

#include <cmath>

#include "fovea/shared/gaze_map.h"
#include "predictor/density/features.h"

namespace fovea::density {

Disc::Disc(double radius) {
  for (int y = 0; y <= radius; ++y) {
    half_widths_.push_back(static_cast<int>(std::sqrt(radius * radius - y * y)));
  }
}

int Disc::area(cv::Point center, cv::Size image) const {
  int pixels = 0;
  for_each_row(center, image, [&](int /*y*/, int begin, int end) { pixels += end - begin; });
  return pixels;
}

std::array<Disc, kRadii> patch_discs(int picture_height, double viewing_distance) {
  std::array<Disc, kRadii> discs;
  for (int i = 0; i < kRadii; ++i) {
    const double heights = std::min(degrees_to_heights(kRadiusDegrees[i], viewing_distance), 1.0);
    // A single pixel has no contrast.
    discs[i] = Disc(std::max(heights * picture_height, 1.0));
  }
  return discs;
}

void ContrastMeter::assign(const cv::Mat3f& colors) {
  moments_.assign(colors, [](const cv::Vec3f& color) {
    const double y = color[0];
    const double cb = color[1];
    const double cr = color[2];
    return Moments{1, y, cb, cr, y * y, cb * cb, cr * cr};
  });
}

cv::Vec3w ContrastMeter::bins(const Disc& disc, cv::Point center) const {
  Moments sum{};
  moments_.over(disc, center, [&](const Moments& after, const Moments& before) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += after[i] - before[i];
  });
  const double count = sum[0];
  cv::Vec3w bins;
  for (int channel = 0; channel < 3; ++channel) {
    const double scatter = sum[4 + channel] - sum[1 + channel] * sum[1 + channel] / count;
    const double variance = std::max(scatter, 0.0) / std::max(count - 1, 1.0);
    bins[channel] = static_cast<ushort>(std::sqrt(variance) * kBinsPerUnit);
  }
  return bins;
}

}  // namespace fovea::density
