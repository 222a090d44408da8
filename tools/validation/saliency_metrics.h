#pragma once

#include <span>

#include "fovea/shared/gaze_map.h"
#include "predictor/gaze/recording.h"

// How well one map foretells gaze. docs/validate.md defines each metric.
namespace fovea {

/// The cell of a grid that a gaze point falls in.
cv::Point cell_of(const GazePoint& point, cv::Size grid);

/// The map on another grid.
GazeMap resampled(const GazeMap& map, cv::Size grid);

/// Normalized scanpath saliency. 0 for a flat map.
double nss(const GazeMap& map, std::span<const cv::Point> gaze);

/// NSS by the mean and deviation of a square round the point, cut at the map's edges (Yonetani et
/// al. 2013, 2.2).
double local_nss(const GazeMap& map, cv::Point gaze, int side);

/// The area under the whole ROC curve, with every cell as a negative and ties counting half.
double auc(const GazeMap& map, std::span<const cv::Point> gaze);

/// The same, with the given cells as the negatives.
double shuffled_auc(const GazeMap& map, std::span<const cv::Point> gaze,
                    std::span<const cv::Point> negatives);

/// Bits per gaze point over the baseline, once 0.1% of each density is spread evenly.
double information_gain(const GazeMap& map, const GazeMap& baseline,
                        std::span<const cv::Point> gaze);

/// The mean density at gaze over a flat map's (Johannesson 2005, 5.2).
double times_chance(const GazeMap& map, std::span<const cv::Point> gaze);

/// These compare a map with the density of recorded gaze.
double linear_correlation(const GazeMap& map, const GazeMap& recorded);
double similarity(const GazeMap& map, const GazeMap& recorded);
double kl_divergence(const GazeMap& map, const GazeMap& recorded);

}  // namespace fovea
