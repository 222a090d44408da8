#include "tools/quality/bd_rate.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fovea {
namespace {

/// A three-point estimate, held back so that the curve does not overshoot. `near` is the end piece.
double end_slope(double near_width, double far_width, double near_slope, double far_slope) {
  const double slope = ((2 * near_width + far_width) * near_slope - near_width * far_slope) /
                       (near_width + far_width);
  if (slope * near_slope <= 0) return 0;
  const bool overshoots = near_slope * far_slope <= 0 && std::abs(slope) > 3 * std::abs(near_slope);
  return overshoots ? 3 * near_slope : slope;
}

std::optional<Pchip> log_rate_curve(std::span<const RateQuality> points) {
  std::vector<CurvePoint> curve;
  for (const RateQuality& point : points) curve.push_back({point.quality, std::log(point.rate)});
  std::optional<Pchip> pchip = Pchip::through(curve);
  if (!pchip) return std::nullopt;
  std::ranges::sort(curve, {}, &CurvePoint::x);
  return std::ranges::is_sorted(curve, {}, &CurvePoint::y) ? pchip : std::nullopt;
}

}  // namespace

std::optional<Pchip> Pchip::through(std::vector<CurvePoint> points) {
  const auto finite = [](const CurvePoint& point) { return std::isfinite(point.x + point.y); };
  if (points.size() < 2 || !std::ranges::all_of(points, finite)) return std::nullopt;
  std::ranges::sort(points, {}, &CurvePoint::x);
  if (std::ranges::adjacent_find(points, {}, &CurvePoint::x) != points.end()) return std::nullopt;
  return Pchip(std::move(points));
}

Pchip::Pchip(std::vector<CurvePoint> points) : points_(std::move(points)) {
  const auto width = [&](std::size_t i) { return points_[i + 1].x - points_[i].x; };
  const auto chord = [&](std::size_t i) { return (points_[i + 1].y - points_[i].y) / width(i); };
  const std::size_t last = points_.size() - 1;
  slopes_.assign(points_.size(), chord(0));
  if (last == 1) return;
  for (std::size_t i = 1; i < last; ++i) {
    const double before = 2 * width(i) + width(i - 1);
    const double after = width(i) + 2 * width(i - 1);
    const bool monotonic = chord(i - 1) * chord(i) > 0;
    slopes_[i] = monotonic ? (before + after) / (before / chord(i - 1) + after / chord(i)) : 0;
  }
  slopes_[0] = end_slope(width(0), width(1), chord(0), chord(1));
  slopes_[last] = end_slope(width(last - 1), width(last - 2), chord(last - 1), chord(last - 2));
}

double Pchip::operator()(double x) const {
  std::size_t i = 0;
  while (i + 2 < points_.size() && x > points_[i + 1].x) ++i;
  const double width = points_[i + 1].x - points_[i].x;
  const double t = (x - points_[i].x) / width;
  const double u = 1 - t;
  return u * u * ((1 + 2 * t) * points_[i].y + t * width * slopes_[i]) +
         t * t * ((1 + 2 * u) * points_[i + 1].y - u * width * slopes_[i + 1]);
}

double Pchip::integral(double from, double to) const {
  double sum = 0;
  for (std::size_t i = 0; i + 1 < points_.size(); ++i) {
    const double a = i == 0 ? from : std::max(from, points_[i].x);
    const double b = i + 2 == points_.size() ? to : std::min(to, points_[i + 1].x);
    // Simpson's rule is exact for a cubic.
    if (a < b) sum += (b - a) / 6 * ((*this)(a) + 4 * (*this)((a + b) / 2) + (*this)(b));
  }
  return sum;
}

std::optional<double> bd_rate(std::span<const RateQuality> anchor,
                              std::span<const RateQuality> test) {
  const std::optional<Pchip> base = log_rate_curve(anchor);
  const std::optional<Pchip> other = log_rate_curve(test);
  if (!base || !other) return std::nullopt;
  const double low = std::max(base->first_x(), other->first_x());
  const double high = std::min(base->last_x(), other->last_x());
  if (low >= high) return std::nullopt;
  return 100 * std::expm1((other->integral(low, high) - base->integral(low, high)) / (high - low));
}

}  // namespace fovea
