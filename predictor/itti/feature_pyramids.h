#pragma once

#include <array>
#include <opencv2/core.hpp>
#include <vector>

namespace fovea {

/// One feature at scales 2 to 8 of Itti's dyadic pyramid, finest first. No finer scale is used.
using FeaturePyramid = std::vector<cv::Mat1f>;

/// At 0, 45, 90 and 135 degrees.
using OrientedPyramids = std::array<FeaturePyramid, 4>;

struct StillFeatures {
  FeaturePyramid intensity;
  std::array<FeaturePyramid, 2> color;  ///< Red less green, and blue less yellow.
  OrientedPyramids orientation;         ///< Gabor energy.
};

/// `rgb` is the picture at scale 2.
StillFeatures still_features(const cv::Mat3b& rgb);

/// Reichardt detectors for a move of one cell across each orientation, between two frames.
OrientedPyramids motion_features(const OrientedPyramids& before, const OrientedPyramids& now);

}  // namespace fovea
