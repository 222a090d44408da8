#include "rate_control/rate_control.h"

#include <numbers>
#include <opencv2/imgproc.hpp>

namespace fovea {
namespace {

constexpr double kFoveaDegrees = 2;
/// The share of the weight that is spread evenly, for the glances that no map foresees.
constexpr double kWeightFloor = 0.15;
/// QP steps for each halving of the weight. Theory for squared error at high rate gives 3.
constexpr double kQpPerHalving = 2.3;

}  // namespace

RateControl::RateControl(const AllocationSettings& settings)
    : settings_(settings), smoother_(settings.causal) {}

std::vector<QpOffsets> RateControl::push(const Picture& picture, const GazeMap& map) {
  const cv::Size grid = picture.motion.size();
  GazeMap density;
  cv::resize(map, density, grid, 0, 0, map.rows > grid.height ? cv::INTER_AREA : cv::INTER_LINEAR);
  if (cv::mean(density)[0] > 0) density = with_unit_mean(density);
  return allocate(smoother_.push(picture, density));
}

std::vector<QpOffsets> RateControl::finish() {
  return allocate(smoother_.finish());
}

std::vector<QpOffsets> RateControl::allocate(const std::vector<GazeMap>& densities) const {
  std::vector<QpOffsets> offsets;
  for (const GazeMap& density : densities) {
    const double sigma =
        density.rows * degrees_to_heights(kFoveaDegrees, settings_.viewing_distance);
    GazeMap seen;
    cv::GaussianBlur(density, seen, {}, sigma, sigma, cv::BORDER_REFLECT);
    const cv::Mat1f weight((1 - kWeightFloor) * with_unit_mean(seen) + kWeightFloor);
    cv::Mat1f cells;
    cv::log(weight, cells);
    cells *= -settings_.strength * kQpPerHalving / std::numbers::ln2;
    cells -= cells.dot(weight) / weight.total();
    offsets.push_back(to_blocks(cells));
  }
  return offsets;
}

/// Samples the cells at each block's centre.
QpOffsets RateControl::to_blocks(const cv::Mat1f& cells) const {
  const BlockGrid& grid = settings_.grid;
  const double across = static_cast<double>(grid.block) * cells.cols / grid.picture.width;
  const double down = static_cast<double>(grid.block) * cells.rows / grid.picture.height;
  const cv::Matx23d block_to_cell(across, 0, (across - 1) / 2, 0, down, (down - 1) / 2);
  QpOffsets blocks;
  cv::warpAffine(cells, blocks, block_to_cell, grid.blocks, cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                 cv::BORDER_REPLICATE);
  return blocks;
}

}  // namespace fovea
