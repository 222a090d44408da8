#pragma once

#include <array>
#include <memory>

#include "predictor/predictor.h"

namespace fovea {

/// One scale of a steerable pyramid: the third derivative of a Gaussian in the directions 0, 45, 90
/// and 135 degrees from the x axis.
std::array<cv::Mat1f, 4> steerable_subbands(const cv::Mat1f& image);

/// -log p of each coefficient, with p from the subband's own histogram.
cv::Mat1f coefficient_rarity(const cv::Mat1f& subband);

/// Torralba's saliency as Judd et al. (2009) use it: the rarity of a place's coefficients in a
/// steerable pyramid, summed over the subbands.
std::unique_ptr<Predictor> make_subband_rarity_predictor(const PredictorContext& context);

}  // namespace fovea
