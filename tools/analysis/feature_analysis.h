#pragma once

#include <cstdint>
#include <opencv2/core.hpp>

#include "predictor/density/histograms.h"
#include "tools/table.h"

// Whether features differ between where people look and elsewhere (Johannesson 2005, 4.2).
namespace fovea {

/// The thesis's Table 8, with its controls: the gaze histogram against itself, and patches at
/// random against the reference, by this test and by a t-test.
Table kolmogorov_smirnov_table(const density::FeatureHistograms& histograms, std::uint32_t seed);

/// Tables 9 and 10, with patches at random as the control.
Table homogeneity_table(const density::FeatureHistograms& histograms);

/// The 36 feature density maps of section 7.1: a row for each feature, a column for each radius.
cv::Mat3b plot_feature_densities(const density::FeatureHistograms& histograms);

}  // namespace fovea
