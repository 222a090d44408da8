#include "tools/validation/spotlight.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "fovea/shared/fail.h"
#include "predictor/gaze/recorded_predictor.h"
#include "tools/validation/saliency_metrics.h"

namespace fovea {
namespace {

constexpr double kSpotlightMean = 0.3;
constexpr int kMostSpotlightRounds = 1000;
constexpr int kSpotlightSide = 360;
constexpr double kSpotlightSigmaDegrees = 1;

cv::Mat3b captioned(cv::Mat3b image, const std::string& caption) {
  for (const int thickness : {4, 1}) {
    cv::putText(image, caption, {8, 22}, cv::FONT_HERSHEY_SIMPLEX, 0.6,
                cv::Scalar::all(thickness == 1 ? 255 : 0), thickness, cv::LINE_AA);
  }
  return image;
}

cv::Mat3b lit_by(const cv::Mat3b& image, const GazeMap& map) {
  cv::Mat mask;
  cv::cvtColor(spotlight_mask(resampled(map, image.size())), mask, cv::COLOR_GRAY2RGB);
  cv::Mat3b lit;
  cv::multiply(image, mask, lit, 1, CV_8U);
  return lit;
}

}  // namespace

cv::Mat1f spotlight_mask(const GazeMap& map) {
  cv::Mat1f mask = kSpotlightMean * with_unit_mean(map);
  for (int round = 0; round < kMostSpotlightRounds; ++round) {
    cv::threshold(mask, mask, 1, 1, cv::THRESH_TRUNC);
    const double mean = cv::mean(mask)[0];
    if (mean > 0.999 * kSpotlightMean || round + 1 == kMostSpotlightRounds) break;
    mask *= kSpotlightMean / mean;
  }
  return mask;
}

cv::Mat3b spotlight_picture(const WatchedClip& clip, std::span<const Contestant> contestants,
                            std::int64_t frame, double viewing_distance) {
  Picture shown;
  std::int64_t frames = 0;
  clip.play(kSpotlightSide, [&](const Picture& picture) {
    if (frames++ == frame) shown = picture;
  });
  if (shown.rgb.empty()) fail("{} has no frame {}: it has {}, from 0", clip.name, frame, frames);

  std::vector<cv::Mat> panels(contestants.size() + 2);
  panels.front() = shown.rgb;
  play_contestants(
      clip, contestants, [](const Picture& /*picture*/) {},
      [&](std::size_t i, std::size_t index, const GazeMap& map) {
        if (static_cast<std::int64_t>(index) != frame) return;
        panels[i + 1] = captioned(lit_by(shown.rgb, map), contestants[i].name);
      });
  const GazeMap recorded =
      gaze_density(clip.gaze.at(shown), shown.rgb.size(),
                   degrees_to_heights(kSpotlightSigmaDegrees, viewing_distance));
  panels.back() = captioned(lit_by(shown.rgb, recorded), "human");
  cv::Mat3b picture;
  cv::vconcat(panels, picture);
  return picture;
}

}  // namespace fovea
