#include "predictor/density/features.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "fovea/shared/fail.h"

namespace fovea::density {
namespace {

// The thesis's disturbance field keeps 0.6 of its average for each frame, at 25 frames a second.
constexpr double kDisturbanceMemory = 0.6;
constexpr double kThesisFrameRate = 25;

/// BT.601 in studio range, as MATLAB's rgb2ycbcr has it.
cv::Matx34f rgb_to_ycbcr() {
  return cv::Matx34f(65.481, 128.553, 24.966, 16,  //
                     -37.797, -74.203, 112, 128,   //
                     112, -93.786, -18.214, 128) /
         255.0F;
}

}  // namespace

std::size_t feature_index(std::string_view name) {
  const auto* found = std::ranges::find(kFeatures, name, &Feature::name);
  if (found == kFeatures.end()) fail<UsageError>("no feature is called '{}'", name);
  return found - kFeatures.begin();
}

void FeatureExtractor::push(const Picture& picture) {
  const bool first = colors_.size() != picture.rgb.size();
  if (!first) cv::addWeighted(colors_, 1 - memory_, average_, memory_, 0, average_);
  picture.rgb.convertTo(scratch_, CV_32F, 1 / 255.0);
  cv::transform(scratch_, colors_, rgb_to_ycbcr());
  // Stands for the thesis's run-in of 20 frames, as if the first picture had always been there.
  if (first) colors_.copyTo(average_);
  memory_ = first ? 0 : std::pow(kDisturbanceMemory, (picture.time - time_) * kThesisFrameRate);
  time_ = picture.time;
  content_ = picture.content;
  is_current_ = {};
}

const cv::Mat3w& FeatureExtractor::bins(Measure measure) {
  const auto index = static_cast<std::size_t>(measure);
  if (is_current_.at(index)) return bins_[index];
  cv::Mat values = colors();
  if (measure == Measure::kEdge) {
    cv::Laplacian(values, scratch_, CV_32F, 1, 1, 0, cv::BORDER_REPLICATE | cv::BORDER_ISOLATED);
    cv::absdiff(scratch_, cv::Scalar::all(0), scratch_);
    values = scratch_;
  } else if (measure == Measure::kDisturbance) {
    cv::absdiff(values, average_(content_), scratch_);
    values = scratch_;
  }
  values.convertTo(bins_[index], CV_16U, kBinsPerUnit, -0.5);  // Rounds down.
  is_current_[index] = true;
  return bins_[index];
}

}  // namespace fovea::density
