#pragma once

#include <memory>

#include "predictor/predictor.h"

namespace fovea {

/// The operator N of Itti, Koch and Niebur (1998): scales a map to a peak of 1, then by (1 - m)^2,
/// where m is the mean of its other local maxima. One strong peak survives; many alike do not.
cv::Mat1f promote_lone_peak(const cv::Mat1f& map);

/// Center-surround saliency from intensity, colour and orientation (Itti, Koch and Niebur 1998) and
/// from motion (Itti, Dhavale and Pighin 2003).
std::unique_ptr<Predictor> make_itti_predictor(const PredictorContext& context);

}  // namespace fovea
