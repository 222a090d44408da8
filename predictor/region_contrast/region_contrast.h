#pragma once

#include <memory>
#include <vector>

#include "predictor/predictor.h"
#include "predictor/region_contrast/segmentation.h"

namespace fovea {

/// A picture in few colours.
struct Palette {
  cv::Mat1i of_pixel;
  std::vector<cv::Vec3f> lab;
};

/// Twelve levels for each channel. The commonest colours that cover 95% of the pixels are kept, and
/// each of the others becomes the nearest of those.
Palette reduce_colors(const cv::Mat3b& rgb);

/// Each region's difference in colour from all others, weighted by their size and nearness
/// (equation 7 of Cheng et al. 2011), at each of its pixels.
cv::Mat1f region_contrast(const PixelLabels& regions, const Palette& palette);

std::unique_ptr<Predictor> make_region_contrast_predictor(const PredictorContext& context);

}  // namespace fovea
