#pragma once

#include <array>
#include <memory>
#include <string>

#include "predictor/predictor.h"

namespace fovea::gap {

/// The paper stretches every saliency map to this size.
inline constexpr int kColumns = 80;
inline constexpr int kRows = 60;

/// The Gaussians that the smoothing baselines choose from, in cells.
inline constexpr std::array<double, 10> kSmoothingSigmas = {1, 1.5, 2, 3, 4, 6, 8, 12, 16, 24};

/// One of base_names(). Each push returns one map of kColumns x kRows, with a standard deviation
/// of 1 and a mean of 3, so that videos are alike and hardly any value needs clipping at zero.
std::shared_ptr<Predictor> make_base(const std::string& name, const PredictorContext& context);

/// Nothing is salient outside the picture, here as in the gap structures.
cv::Mat1f smoothed(const cv::Mat1f& saliency, double sigma);

}  // namespace fovea::gap
