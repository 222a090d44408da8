#include "predictor/itti/itti.h"

#include <opencv2/imgproc.hpp>
#include <utility>

#include "predictor/itti/feature_pyramids.h"

namespace fovea {
namespace {

constexpr int kFinestScaleSide = 120;  // Scale 2 of the paper's pictures of 640 x 480.
// As indices into a FeaturePyramid: the centers are scales 2 to 4, and the map is at scale 4.
constexpr int kCoarsestCenter = 2;
constexpr int kSurroundDistances[] = {3, 4};

constexpr float kLeastLocalMaximum = 0.1F;  // Of the global one.
constexpr float kRoundingNoise = 1e-6F;     // A map that stays below this is blank.

/// Sums the center-surround differences of one feature, each normalized, at the map's scale.
cv::Mat1f summed_contrast(const FeaturePyramid& pyramid) {
  cv::Mat1f sum(pyramid[0].size(), 0.0F);
  cv::Mat1f contrast;
  for (int center = 0; center <= kCoarsestCenter; ++center) {
    if (center > 0) cv::pyrDown(sum, sum);
    for (const int distance : kSurroundDistances) {
      cv::resize(pyramid[center + distance], contrast, pyramid[center].size());
      cv::absdiff(pyramid[center], contrast, contrast);
      sum += promote_lone_peak(contrast);
    }
  }
  return sum;
}

/// Orientations compete within themselves before they are added (equation 7).
cv::Mat1f oriented_conspicuity(const OrientedPyramids& pyramids) {
  cv::Mat1f sum(pyramids[0][kCoarsestCenter].size(), 0.0F);
  for (const FeaturePyramid& pyramid : pyramids) sum += promote_lone_peak(summed_contrast(pyramid));
  return sum;
}

class IttiPredictor : public Predictor {
 public:
  explicit IttiPredictor(double aspect) : size_(grid_size(aspect, kFinestScaleSide)) {}

  std::vector<GazeMap> push(const Picture& picture) override {
    cv::Mat3b rgb;
    cv::resize(picture.rgb, rgb, size_, 0, 0, cv::INTER_AREA);
    StillFeatures features = still_features(rgb);

    GazeMap saliency = promote_lone_peak(summed_contrast(features.intensity));
    saliency += promote_lone_peak(
        cv::Mat1f(summed_contrast(features.color[0]) + summed_contrast(features.color[1])));
    saliency += promote_lone_peak(oriented_conspicuity(features.orientation));
    if (!picture.cut && !previous_[0].empty()) {
      saliency +=
          promote_lone_peak(oriented_conspicuity(motion_features(previous_, features.orientation)));
    }
    previous_ = std::move(features.orientation);
    return {saliency};
  }

 private:
  cv::Size size_;
  OrientedPyramids previous_;
};

}  // namespace

cv::Mat1f promote_lone_peak(const cv::Mat1f& map) {
  const float highest = cv::norm(map, cv::NORM_INF);
  if (highest < kRoundingNoise) return {map.size(), 0.0F};

  const float least = kLeastLocalMaximum * highest;
  float sum = 0;
  float count = 0;
  bool highest_counted = false;
  for (int y = 1; y + 1 < map.rows; ++y) {
    const float* above = map[y - 1];
    const float* row = map[y];
    const float* below = map[y + 1];
    int at_highest = 0;
#pragma omp simd reduction(+ : sum, count, at_highest)
    for (int x = 1; x < map.cols - 1; ++x) {
      const float value = row[x];
      // Strict on two sides only, so that a level top counts once.
      const int peak = (value >= least) & (value > row[x - 1]) & (value >= row[x + 1]) &
                       (value > above[x]) & (value >= below[x]);
      sum += value * peak;
      count += peak;
      at_highest += peak & (value == highest);
    }
    highest_counted = highest_counted || at_highest > 0;
  }
  if (highest_counted) {
    sum -= highest;
    count -= 1;
  }
  const float lead = 1 - (count > 0 ? sum / count / highest : 0);
  return map * (lead * lead / highest);
}

std::unique_ptr<Predictor> make_itti_predictor(const PredictorContext& context) {
  return std::make_unique<IttiPredictor>(context.format.aspect);
}

}  // namespace fovea
