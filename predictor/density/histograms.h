#pragma once

#include <array>
#include <opencv2/core.hpp>
#include <span>
#include <vector>

#include "predictor/density/features.h"
#include "predictor/density/patch.h"
#include "predictor/training.h"

// The analysis phase of Johannesson (2005), section 4.1.
namespace fovea::density {

/// Counts by Feature::bin, so one row unless the feature is chroma.
using Histogram = cv::Mat1d;

/// The histograms of one feature and patch radius. All three end after the last bin in use.
struct PatchHistograms {
  Histogram gaze;       ///< Of patches round gaze points.
  Histogram reference;  ///< Of whole frames; for contrast, of patches at random.
  Histogram control;    ///< Of other patches at random, as many as there are gaze points.
};

/// By feature, then by radius.
using FeatureHistograms = std::array<std::array<PatchHistograms, kRadii>, kFeatures.size()>;

/// Decodes each clip once. A clip's counts depend on that clip and the settings alone.
std::vector<FeatureHistograms> count_features(std::span<const WatchedClip> clips,
                                              const TrainingSettings& settings);

void add_histograms(FeatureHistograms& sum, const FeatureHistograms& more);

/// The feature density map: how much more often each value is looked at than seen. Its sum is 1.
cv::Mat1f feature_density(const PatchHistograms& histograms);

}  // namespace fovea::density
