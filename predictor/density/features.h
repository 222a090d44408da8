#pragma once

#include <array>
#include <opencv2/core.hpp>
#include <string_view>

#include "fovea/shared/picture.h"

// The low-level features of Johannesson (2005), section 3.2.
namespace fovea::density {

inline constexpr double kBinsPerUnit = 100;
/// Edges reach 4; the other features stay below 1.
inline constexpr int kMostBins = 401;

/// Contrast is a measure of a patch, the others of a pixel.
enum class Measure { kIntensity, kEdge, kDisturbance, kContrast };

/// kChroma is the pair of Cb and Cr, whose histograms have two dimensions.
enum class Channel { kY, kCb, kCr, kChroma };

struct Feature {
  std::string_view name;
  Measure measure;
  Channel channel;

  /// Its place in a histogram, given the bins of Y, Cb and Cr. Chroma has Cb across and Cr down.
  [[nodiscard]] cv::Point bin(const cv::Vec3w& bins) const {
    if (channel == Channel::kChroma) return {bins[1], bins[2]};
    return {bins[static_cast<int>(channel)], 0};
  }
};

inline constexpr std::array<Feature, 9> kFeatures = {{
    {"I_Y", Measure::kIntensity, Channel::kY},
    {"I_C", Measure::kIntensity, Channel::kChroma},
    {"E_Y", Measure::kEdge, Channel::kY},
    {"E_C", Measure::kEdge, Channel::kChroma},
    {"D_Y", Measure::kDisturbance, Channel::kY},
    {"D_C", Measure::kDisturbance, Channel::kChroma},
    {"C_Y", Measure::kContrast, Channel::kY},
    {"C_Cb", Measure::kContrast, Channel::kCb},
    {"C_Cr", Measure::kContrast, Channel::kCr},
}};

/// The index in kFeatures. Throws UsageError for an unknown name.
std::size_t feature_index(std::string_view name);

/// Measures a stream of pictures inside their black bars. What it returns has the size of the
/// picture's content, and is valid until the next picture.
class FeatureExtractor {
 public:
  void push(const Picture& picture);

  /// Y, Cb and Cr, each within 0 to 1.
  [[nodiscard]] cv::Mat3f colors() const { return colors_(content_); }

  /// The histogram bins of Y, Cb and Cr for each pixel. Not for contrast.
  const cv::Mat3w& bins(Measure measure);

 private:
  cv::Rect content_;
  cv::Mat3f colors_;
  cv::Mat3f average_;  // Of the pictures before this one.
  double time_ = 0;
  double memory_ = 0;  // The weight that the average keeps when this picture joins it.
  cv::Mat3f scratch_;
  std::array<cv::Mat3w, 3> bins_;
  std::array<bool, 3> is_current_{};
};

}  // namespace fovea::density
