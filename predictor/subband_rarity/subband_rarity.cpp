#include "predictor/subband_rarity/subband_rarity.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "predictor/saliency.h"

namespace fovea {
namespace {

constexpr int kSubbandPictureSide = 200;  // Judd et al. stretch every picture to this square.
constexpr int kRarityMapSide = 60;
constexpr int kSubbandScales = 4;
constexpr int kRarityBins = 100;
constexpr double kLeastCoefficientRange = 0.01;  // In grey levels; less is rounding noise.

constexpr int kDerivativeRadius = 4;
// The third derivative then peaks at half the Nyquist frequency, as the pyramid's first band does.
constexpr double kDerivativeSigma = 2 * std::numbers::sqrt3 / std::numbers::pi;

/// A Gaussian and its first three derivatives, but for their signs: Hermite polynomials times it.
std::array<cv::Mat1f, 4> gaussian_derivatives() {
  const cv::Mat1f gaussian =
      cv::getGaussianKernel(2 * kDerivativeRadius + 1, kDerivativeSigma, CV_32F);
  std::array<cv::Mat1f, 4> kernels = {gaussian, gaussian.clone(), gaussian.clone(),
                                      gaussian.clone()};
  for (int i = 0; i < gaussian.rows; ++i) {
    const double u = (i - kDerivativeRadius) / kDerivativeSigma;
    kernels[1](i) *= u;
    kernels[2](i) *= u * u - 1;
    kernels[3](i) *= u * u * u - 3 * u;
  }
  return kernels;
}

class SubbandRarityPredictor : public Predictor {
 public:
  explicit SubbandRarityPredictor(double aspect) : grid_(grid_size(aspect, kRarityMapSide)) {}

  std::vector<GazeMap> push(const Picture& picture) override {
    const cv::Size square(kSubbandPictureSide, kSubbandPictureSide);
    cv::Mat1b grey;
    cv::cvtColor(picture.rgb, grey, cv::COLOR_RGB2GRAY);
    cv::Mat1f image = grey;
    cv::resize(image, image, square, 0, 0, cv::INTER_AREA);

    GazeMap map(square, 0.0F);
    for (int scale = 0; scale < kSubbandScales; ++scale) {
      if (scale > 0) cv::pyrDown(image, image);
      cv::Mat1f rarity(image.size(), 0.0F);
      for (const cv::Mat1f& band : steerable_subbands(image)) rarity += coefficient_rarity(band);
      // pyrDown keeps even pixels, so a coarse cell lies on the first pixel of those it replaces.
      const double shrink = 1.0 / (1 << scale);
      cv::Mat1f enlarged;
      cv::warpAffine(rarity, enlarged, cv::Matx23d(shrink, 0, 0, 0, shrink, 0), square,
                     cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
      cv::scaleAdd(enlarged, 2 << scale, map, map);
    }
    cv::resize(map, map, grid_, 0, 0, cv::INTER_AREA);
    return {above_its_least(map)};
  }

 private:
  cv::Size grid_;
};

}  // namespace

std::array<cv::Mat1f, 4> steerable_subbands(const cv::Mat1f& image) {
  const std::array<cv::Mat1f, 4> kernels = gaussian_derivatives();
  std::array<cv::Mat1f, 4> basis;  // By the order of the derivative in y.
  for (int order = 0; order < 4; ++order) {
    cv::sepFilter2D(image, basis[order], CV_32F, kernels[3 - order], kernels[order]);
  }
  // The terms of (cos d/dx + sin d/dy)^3 at 45 degrees; at 135 those odd in x change their sign.
  const double diagonal = std::pow(0.5, 1.5);
  cv::Mat1f odd_in_x;
  cv::Mat1f odd_in_y;
  cv::addWeighted(basis[0], diagonal, basis[2], 3 * diagonal, 0, odd_in_x);
  cv::addWeighted(basis[3], diagonal, basis[1], 3 * diagonal, 0, odd_in_y);
  return {basis[0], cv::Mat1f(odd_in_y + odd_in_x), basis[3], cv::Mat1f(odd_in_y - odd_in_x)};
}

cv::Mat1f coefficient_rarity(const cv::Mat1f& subband) {
  double lowest = 0;
  double highest = 0;
  cv::minMaxLoc(subband, &lowest, &highest);
  if (highest - lowest < kLeastCoefficientRange) return {subband.size(), 0.0F};

  const double bins_per_unit = kRarityBins / (highest - lowest);
  cv::Mat1b bins;
  subband.convertTo(bins, CV_8U, bins_per_unit, -lowest * bins_per_unit - 0.5);
  cv::min(bins, kRarityBins - 1, bins);
  cv::Mat1f table(1, 256, 1.0F);  // Each bin starts at one, so that no probability is zero.
  for (int y = 0; y < bins.rows; ++y) {
    for (int x = 0; x < bins.cols; ++x) table(0, bins(y, x)) += 1;
  }
  for (float& entry : table) entry = std::log((subband.total() + kRarityBins) / entry);
  cv::Mat1f rarity;
  cv::LUT(bins, table, rarity);
  return rarity;
}

std::unique_ptr<Predictor> make_subband_rarity_predictor(const PredictorContext& context) {
  return std::make_unique<SubbandRarityPredictor>(context.format.aspect);
}

}  // namespace fovea
