#include "predictor/region_contrast/region_contrast.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "predictor/saliency.h"

namespace fovea {
namespace {

constexpr int kSegmentedSide = 120;
constexpr int kRegionMapSide = 60;
constexpr double kSegmentBlur = 0.5;  // Pixels.
constexpr float kSegmentScale = 50;
constexpr int kLeastRegionPixels = 32;

constexpr int kColorLevels = 12;
constexpr int kColorBins = kColorLevels * kColorLevels * kColorLevels;
constexpr double kKeptColorShare = 0.95;
constexpr float kNearnessScale = 0.4F;  // The paper's sigma_s squared, in a picture of 1 x 1.

cv::Mat3f rgb_to_lab(const cv::Mat& rgb) {
  cv::Mat3f lab;
  rgb.convertTo(lab, CV_32F, 1.0 / 255);
  cv::cvtColor(lab, lab, cv::COLOR_RGB2Lab);
  return lab;
}

int color_bin(const cv::Vec3b& rgb) {
  int bin = 0;
  for (int channel = 0; channel < 3; ++channel) {
    bin = bin * kColorLevels + rgb[channel] * kColorLevels / 256;
  }
  return bin;
}

struct ColorRegion {
  float pixels = 0;
  cv::Point2f centroid;
  std::vector<std::pair<int, float>> color_shares;
};

std::vector<ColorRegion> describe_regions(const PixelLabels& labels, const Palette& palette) {
  const cv::Mat1i& of_pixel = labels.of_pixel;
  std::vector<ColorRegion> regions(labels.count);
  cv::Mat1f histograms(labels.count, static_cast<int>(palette.lab.size()), 0.0F);
  for (int y = 0; y < of_pixel.rows; ++y) {
    for (int x = 0; x < of_pixel.cols; ++x) {
      ColorRegion& region = regions[of_pixel(y, x)];
      region.pixels += 1;
      region.centroid += cv::Point2f((x + 0.5F) / of_pixel.cols, (y + 0.5F) / of_pixel.rows);
      histograms(of_pixel(y, x), palette.of_pixel(y, x)) += 1;
    }
  }
  for (int i = 0; i < labels.count; ++i) {
    ColorRegion& region = regions[i];
    region.centroid /= region.pixels;
    for (int color = 0; color < histograms.cols; ++color) {
      const float share = histograms(i, color) / region.pixels;
      if (share > 0) region.color_shares.emplace_back(color, share);
    }
  }
  return regions;
}

class RegionContrastPredictor : public Predictor {
 public:
  explicit RegionContrastPredictor(double aspect) : aspect_(aspect) {}

  std::vector<GazeMap> push(const Picture& picture) override {
    cv::Mat3b rgb;
    cv::resize(picture.rgb, rgb, grid_size(aspect_, kSegmentedSide), 0, 0, cv::INTER_AREA);
    cv::Mat3f lab = rgb_to_lab(rgb);
    cv::GaussianBlur(lab, lab, {}, kSegmentBlur);
    GazeMap map = region_contrast(segment_picture(lab, kSegmentScale, kLeastRegionPixels),
                                  reduce_colors(rgb));
    cv::resize(map, map, grid_size(aspect_, kRegionMapSide), 0, 0, cv::INTER_AREA);
    return {above_its_least(map)};
  }

 private:
  double aspect_;
};

}  // namespace

Palette reduce_colors(const cv::Mat3b& rgb) {
  std::vector<int> counts(kColorBins);
  std::vector<cv::Vec3f> sums(kColorBins);
  for (const cv::Vec3b& pixel : rgb) {
    const int bin = color_bin(pixel);
    ++counts[bin];
    sums[bin] += cv::Vec3f(pixel);
  }
  std::vector<int> bins(kColorBins);
  std::iota(bins.begin(), bins.end(), 0);
  std::erase_if(bins, [&](int bin) { return counts[bin] == 0; });
  std::ranges::stable_sort(bins, std::greater(), [&](int bin) { return counts[bin]; });
  cv::Mat3f means;
  for (const int bin : bins) means.push_back(sums[bin] / counts[bin]);
  const cv::Mat3f lab = rgb_to_lab(means);

  Palette palette{cv::Mat1i(rgb.size())};
  std::vector<int> color_of_bin(kColorBins);
  double covered = 0;
  for (int rank = 0; rank < lab.rows; ++rank) {
    if (covered < kKeptColorShare * rgb.total()) palette.lab.push_back(lab(rank));
    covered += counts[bins[rank]];
    const auto nearest = std::ranges::min_element(palette.lab, {}, [&](const cv::Vec3f& kept) {
      return cv::norm(kept - lab(rank), cv::NORM_L2SQR);
    });
    color_of_bin[bins[rank]] = nearest - palette.lab.begin();
  }
  std::transform(rgb.begin(), rgb.end(), palette.of_pixel.begin(),
                 [&](const cv::Vec3b& pixel) { return color_of_bin[color_bin(pixel)]; });
  return palette;
}

cv::Mat1f region_contrast(const PixelLabels& regions, const Palette& palette) {
  const std::vector<ColorRegion> described = describe_regions(regions, palette);
  std::vector<float> saliency(regions.count);
  std::vector<float> distance_to_color(palette.lab.size());
  for (int i = 0; i < regions.count; ++i) {
    const ColorRegion& region = described[i];
    std::ranges::fill(distance_to_color, 0.0F);
    for (const auto& [own, share] : region.color_shares) {
      for (std::size_t color = 0; color < palette.lab.size(); ++color) {
        distance_to_color[color] += share * cv::norm(palette.lab[own] - palette.lab[color]);
      }
    }
    for (int j = 0; j < i; ++j) {
      const ColorRegion& other = described[j];
      float contrast = 0;
      for (const auto& [color, share] : other.color_shares) {
        contrast += share * distance_to_color[color];
      }
      contrast *= std::exp(-cv::norm(region.centroid - other.centroid) / kNearnessScale);
      saliency[i] += other.pixels * contrast;
      saliency[j] += region.pixels * contrast;
    }
  }
  cv::Mat1f map(regions.of_pixel.size());
  std::transform(regions.of_pixel.begin(), regions.of_pixel.end(), map.begin(),
                 [&](int region) { return saliency[region]; });
  return map;
}

std::unique_ptr<Predictor> make_region_contrast_predictor(const PredictorContext& context) {
  return std::make_unique<RegionContrastPredictor>(context.format.aspect);
}

}  // namespace fovea
