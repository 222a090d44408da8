#include "predictor/itti/feature_pyramids.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

namespace fovea {
namespace {

constexpr int kIttiScales = 7;
constexpr float kLeastIntensityForHue = 0.1F;  // Of the picture's highest.

// The Gabor filters, in cells of each scale.
constexpr int kGaborRadius = 4;
constexpr double kGaborSigma = 2;
constexpr double kGaborFrequency = std::numbers::pi / 2;

// One cell along the wave of each filter, which is across the edges that it answers to.
constexpr int kWaveSteps[4][2] = {{0, 1}, {1, 1}, {1, 0}, {1, -1}};

FeaturePyramid gaussian_pyramid(const cv::Mat1f& finest) {
  FeaturePyramid pyramid(kIttiScales);
  pyramid[0] = finest;
  for (int scale = 1; scale < kIttiScales; ++scale) cv::pyrDown(pyramid[scale - 1], pyramid[scale]);
  return pyramid;
}

std::array<FeaturePyramid, 2> color_opponents(const cv::Mat3f& rgb, const cv::Mat1f& intensity) {
  const float least = kLeastIntensityForHue * cv::norm(intensity, cv::NORM_INF);
  cv::Mat1f red_green(rgb.size(), 0.0F);
  cv::Mat1f blue_yellow(rgb.size(), 0.0F);
  for (int y = 0; y < rgb.rows; ++y) {
    for (int x = 0; x < rgb.cols; ++x) {
      if (intensity(y, x) <= least) continue;
      const cv::Vec3f hue = rgb(y, x) / intensity(y, x);
      const float red = std::max(hue[0] - (hue[1] + hue[2]) / 2, 0.0F);
      const float green = std::max(hue[1] - (hue[0] + hue[2]) / 2, 0.0F);
      const float blue = std::max(hue[2] - (hue[0] + hue[1]) / 2, 0.0F);
      const float yellow = std::max(std::min(hue[0], hue[1]) - hue[2], 0.0F);
      red_green(y, x) = red - green;
      blue_yellow(y, x) = blue - yellow;
    }
  }
  return {gaussian_pyramid(red_green), gaussian_pyramid(blue_yellow)};
}

/// One axis of a complex Gabor filter, which is separable.
struct GaborAxis {
  explicit GaborAxis(double frequency)
      : even(cv::getGaussianKernel(2 * kGaborRadius + 1, kGaborSigma, CV_32F)), odd(even.clone()) {
    for (int i = 0; i < even.rows; ++i) {
      even(i) *= std::cos(frequency * (i - kGaborRadius));
      odd(i) *= std::sin(frequency * (i - kGaborRadius));
    }
  }

  cv::Mat1f even;
  cv::Mat1f odd;
};

cv::Mat1f gabor_energy(const cv::Mat1f& detail, cv::Point step) {
  const cv::Point2d wave = cv::Point2d(step) * (kGaborFrequency / cv::norm(step));
  const GaborAxis across(wave.x);
  const GaborAxis down(wave.y);
  const auto filtered = [&](const cv::Mat1f& kernel_x, const cv::Mat1f& kernel_y) {
    cv::Mat1f response;
    cv::sepFilter2D(detail, response, CV_32F, kernel_x, kernel_y);
    return response;
  };
  cv::Mat1f real = filtered(across.even, down.even);
  cv::Mat1f imaginary =
      step.x != 0 ? filtered(across.odd, down.even) : filtered(across.even, down.odd);
  if (step.x != 0 && step.y != 0) {  // Else one odd kernel is zero, and so are these terms.
    real -= filtered(across.odd, down.odd);
    imaginary += filtered(across.even, down.odd);
  }
  cv::magnitude(real, imaginary, real);
  return real;
}

cv::Mat1f shifted_by(const cv::Mat1f& map, cv::Point step) {
  cv::Mat1f padded;
  cv::copyMakeBorder(map, padded, 1, 1, 1, 1, cv::BORDER_REPLICATE);
  return padded(cv::Rect(cv::Point(1, 1) - step, map.size()));
}

cv::Point wave_step(std::size_t orientation) {
  return {kWaveSteps[orientation][0], kWaveSteps[orientation][1]};
}

}  // namespace

StillFeatures still_features(const cv::Mat3b& rgb) {
  cv::Mat3f color;
  rgb.convertTo(color, CV_32F, 1.0 / 255);
  cv::Mat1f intensity;
  cv::transform(color, intensity, cv::Matx13f::all(1.0F / 3));

  StillFeatures features{.intensity = gaussian_pyramid(intensity),
                         .color = color_opponents(color, intensity)};
  for (const cv::Mat1f& level : features.intensity) {
    // Without its local mean, an even area gives no response however bright it is.
    cv::Mat1f detail;
    cv::GaussianBlur(level, detail, {5, 5}, 0);
    cv::subtract(level, detail, detail);
    for (std::size_t i = 0; i < features.orientation.size(); ++i) {
      features.orientation[i].push_back(gabor_energy(detail, wave_step(i)));
    }
  }
  return features;
}

OrientedPyramids motion_features(const OrientedPyramids& before, const OrientedPyramids& now) {
  OrientedPyramids motion;
  for (std::size_t i = 0; i < motion.size(); ++i) {
    motion[i].resize(kIttiScales);
    for (int scale = 0; scale < kIttiScales; ++scale) {
      cv::absdiff(now[i][scale].mul(shifted_by(before[i][scale], wave_step(i))),
                  before[i][scale].mul(shifted_by(now[i][scale], wave_step(i))), motion[i][scale]);
    }
  }
  return motion;
}

}  // namespace fovea
