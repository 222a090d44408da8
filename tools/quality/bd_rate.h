#pragma once

#include <optional>
#include <span>
#include <vector>

namespace fovea {

struct CurvePoint {
  double x = 0;
  double y = 0;
};

/// The piecewise cubic of Fritsch and Butland (1984), with the end slopes of MATLAB's and SciPy's
/// pchip, which the JCT-VC's BD-rate uses. Boost's pchip has other end slopes and no integral.
class Pchip {
 public:
  /// The points may come in any order. Nothing unless there are two or more, finite, with distinct
  /// x.
  static std::optional<Pchip> through(std::vector<CurvePoint> points);

  [[nodiscard]] double first_x() const { return points_.front().x; }
  [[nodiscard]] double last_x() const { return points_.back().x; }

  /// Beyond the ends, the end pieces go on.
  [[nodiscard]] double operator()(double x) const;
  [[nodiscard]] double integral(double from, double to) const;

 private:
  explicit Pchip(std::vector<CurvePoint> points);

  std::vector<CurvePoint> points_;
  std::vector<double> slopes_;
};

struct RateQuality {
  double rate = 0;
  double quality = 0;
};

/// Bjøntegaard's mean change in rate at equal quality, in percent: negative where `test` needs
/// fewer bits. Nothing if the curves share no range of quality, or if quality does not rise with
/// rate on both.
std::optional<double> bd_rate(std::span<const RateQuality> anchor,
                              std::span<const RateQuality> test);

}  // namespace fovea
