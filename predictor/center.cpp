#include "predictor/center.h"

#include <cmath>
#include <utility>

namespace fovea {
namespace {

constexpr int kPriorGridSide = 54;
// As shares of the picture's height or width.
constexpr double kPriorRow = 0.43;
constexpr double kPriorSigma = 0.19;
/// In any one video, gaze strays from the average of all more often than a Gaussian's tails allow.
constexpr double kEvenShare = 0.18;

class FixedPredictor : public Predictor {
 public:
  explicit FixedPredictor(GazeMap map) : map_(std::move(map)) {}
  std::vector<GazeMap> push(const Picture& /*picture*/) override { return {map_}; }

 private:
  GazeMap map_;
};

}  // namespace

std::vector<float> bell_curve(int cells, double center, double sigma) {
  std::vector<float> curve(cells);
  for (int i = 0; i < cells; ++i) {
    const double distance = (i + 0.5 - center) / sigma;
    // The cut-off keeps products of two tails from being denormal, which is slow.
    curve[i] = std::abs(distance) < 8 ? std::exp(-0.5 * distance * distance) : 0;
  }
  return curve;
}

void add_gaussian(GazeMap& map, cv::Point2d center, cv::Size2d sigma) {
  const std::vector<float> across = bell_curve(map.cols, center.x, sigma.width);
  const std::vector<float> down = bell_curve(map.rows, center.y, sigma.height);
  for (int y = 0; y < map.rows; ++y) {
    if (down[y] == 0) continue;
    float* row = map[y];
#pragma omp simd
    for (std::size_t x = 0; x < across.size(); ++x) row[x] += down[y] * across[x];
  }
}

GazeMap center_prior(cv::Size grid) {
  GazeMap prior(grid, 0.0F);
  add_gaussian(prior, {0.5 * grid.width, kPriorRow * grid.height}, cv::Size2d(grid) * kPriorSigma);
  return prior;
}

std::unique_ptr<Predictor> make_center_predictor(const PredictorContext& context) {
  const GazeMap prior =
      with_unit_mean(center_prior(grid_size(context.format.aspect, kPriorGridSide)));
  return std::make_unique<FixedPredictor>(GazeMap((1 - kEvenShare) * prior + kEvenShare));
}

std::unique_ptr<Predictor> make_flat_predictor(const PredictorContext& context) {
  return std::make_unique<FixedPredictor>(
      GazeMap(grid_size(context.format.aspect, kPriorGridSide), 1.0F));
}

}  // namespace fovea
