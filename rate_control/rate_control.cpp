#include "rate_control/rate_control.h"

#include <numbers>
#include <opencv2/imgproc.hpp>

namespace fovea {
namespace {

constexpr double kFoveaDegrees = 2;
/// The share of the weight that is spread evenly, for the glances that no map foresees.
constexpr double kWeightFloor = 0.15;
/// QP steps for each halving of the weight. Theory for squared error gives 3, which overshoots.
constexpr double kQpPerHalving = 2.5;
/// A block that holds still costs bits once and shows its error for long, so it is spared this
/// share of a positive offset.
constexpr double kStillRelief = 0.35;
constexpr double kStillLevels = 1;  // The change in grey level per frame at which that has faded.
constexpr double kStillSigmaCells = 2;
/// Gaze turns out a little more focused than the weights say. Adding this share of the mean offset
/// keeps the quality where people look at that of the CRF.
constexpr double kLevelCorrection = 0.1;

cv::Mat1f gaussian_blurred(const cv::Mat1f& cells, double sigma) {
  cv::Mat1f blurred;
  cv::GaussianBlur(cells, blurred, {}, sigma, sigma, cv::BORDER_REFLECT);
  return blurred;
}

}  // namespace

RateControl::RateControl(const AllocationSettings& settings)
    : settings_(settings), gaze_(settings.causal), change_(settings.causal) {}

std::vector<QpOffsets> RateControl::push(const Picture& picture, const GazeMap& map) {
  const cv::Size grid = picture.motion.size();
  GazeMap density;
  cv::resize(map, density, grid, 0, 0, map.rows > grid.height ? cv::INTER_AREA : cv::INTER_LINEAR);
  if (cv::mean(density)[0] > 0)
    density = with_unit_mean(density);  // Zeros leave it to other frames.
  return allocate(gaze_.push(picture, density), change_.push(picture, change_since_last(picture)));
}

std::vector<QpOffsets> RateControl::finish() {
  return allocate(gaze_.finish(), change_.finish());
}

cv::Mat1f RateControl::change_since_last(const Picture& picture) {
  cv::Mat1f change(picture.motion.size(), 0.0F);
  if (!picture.cut && !last_luma_.empty()) {
    cv::Mat1b difference;
    cv::absdiff(picture.luma, last_luma_, difference);
    cv::Mat1f halved;  // In two steps, which is OpenCV's fast path.
    cv::resize(cv::Mat1f(difference), halved, change.size() * 2, 0, 0, cv::INTER_AREA);
    cv::resize(halved, change, change.size(), 0, 0, cv::INTER_AREA);
  }
  last_luma_ = picture.luma;
  return change;
}

std::vector<QpOffsets> RateControl::allocate(const std::vector<GazeMap>& densities,
                                             const std::vector<cv::Mat1f>& changes) const {
  const double fovea = degrees_to_heights(kFoveaDegrees, settings_.viewing_distance);
  std::vector<QpOffsets> offsets;
  for (std::size_t i = 0; i < densities.size(); ++i) {
    const GazeMap seen = with_unit_mean(gaussian_blurred(densities[i], fovea * densities[i].rows));
    const cv::Mat1f weight((1 - kWeightFloor) * seen + kWeightFloor);
    cv::Mat1f cells;
    cv::log(weight, cells);
    cells *= -settings_.strength * kQpPerHalving / std::numbers::ln2;
    cells -= cells.dot(weight) / weight.total();

    cv::Mat1f stillness;
    cv::exp(gaussian_blurred(changes[i], kStillSigmaCells) / -kStillLevels, stillness);
    cells -= kStillRelief * stillness.mul(cv::max(cells, 0));
    offsets.push_back(to_blocks(cells + kLevelCorrection * cv::mean(cells)[0]));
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
