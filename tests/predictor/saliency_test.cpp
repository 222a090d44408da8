#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "predictor/catalog.h"
#include "predictor/itti/itti.h"
#include "predictor/region_contrast/region_contrast.h"
#include "predictor/subband_rarity/subband_rarity.h"

namespace fovea {
namespace {

const cv::Point kOddItem(200, 60);

/// A grid of green upright bars on grey. The one at kOddItem reaches `half` each way from its
/// middle.
Picture with_odd_bar(cv::Point half, const cv::Scalar& color, int shift = 0) {
  Picture picture{{}, cv::Mat3b(180, 320, cv::Vec3b::all(90))};
  for (int y = 30; y < 180; y += 30) {
    for (int x = 20; x < 320; x += 30) {
      if (cv::Point(x, y) == kOddItem) continue;
      cv::line(picture.rgb, {x, y - 8}, {x, y + 8}, {60, 220, 60}, 3);
    }
  }
  const cv::Point middle = kOddItem + cv::Point(shift, 0);
  cv::line(picture.rgb, middle - half, middle + half, color, 3);
  return picture;
}

std::unique_ptr<Predictor> saliency_model(const std::string& name, double aspect = 16.0 / 9) {
  return make_predictor(PredictorSettings{.name = name}, {.format = {.aspect = aspect}});
}

double miss_of_peak(const GazeMap& map) {
  cv::Point peak;
  cv::minMaxLoc(map, nullptr, nullptr, nullptr, &peak);
  return std::hypot((peak.x + 0.5) * 320 / map.cols - kOddItem.x,
                    (peak.y + 0.5) * 180 / map.rows - kOddItem.y);
}

TEST(Itti, NormalizesByTheMeanOfTheOtherPeaks) {
  cv::Mat1f map(9, 9, 0.0F);
  map(2, 2) = 8;
  EXPECT_FLOAT_EQ(promote_lone_peak(map)(2, 2), 1);
  map(6, 2) = 1;
  map(6, 6) = 3;
  EXPECT_FLOAT_EQ(promote_lone_peak(map)(2, 2), 0.75 * 0.75);
  map(6, 2) = map(6, 6) = 8;
  EXPECT_FLOAT_EQ(promote_lone_peak(map)(2, 2), 0);
}

TEST(Itti, FindsTheOddColorOrientationAndMotion) {
  const cv::Scalar green(60, 220, 60);
  EXPECT_LT(miss_of_peak(saliency_model("itti")->push(with_odd_bar({0, 8}, {220, 60, 60}))[0]), 15);
  EXPECT_LT(miss_of_peak(saliency_model("itti")->push(with_odd_bar({8, 0}, green))[0]), 15);
  const auto itti = saliency_model("itti");
  itti->push(with_odd_bar({0, 8}, green));
  EXPECT_LT(miss_of_peak(itti->push(with_odd_bar({0, 8}, green, 2))[0]), 15);
}

TEST(RegionContrast, FindsTheOddColor) {
  // Large enough to be among the colours that are kept.
  Picture picture = with_odd_bar({0, 8}, {0, 0, 255});
  cv::circle(picture.rgb, kOddItem, 26, {0, 0, 255}, cv::FILLED);
  EXPECT_LT(miss_of_peak(saliency_model("region-contrast")->push(picture)[0]), 30);
}

TEST(RegionContrast, SegmentsAtEdgesAndAbsorbsSpecks) {
  cv::Mat3f lab(20, 30, cv::Vec3f(20, 0, 0));
  lab.colRange(10, 30) = cv::Vec3f(80, 0, 0);
  lab(5, 20) = cv::Vec3f(0, 90, 0);
  const PixelLabels regions = segment_picture(lab, 50, 4);
  EXPECT_EQ(regions.count, 2);
  EXPECT_EQ(cv::countNonZero(regions.of_pixel), 400);
  EXPECT_EQ(segment_picture(lab, 50, 1).count, 3);
}

TEST(RegionContrast, DropsTheRarestColors) {
  cv::Mat3b rgb(10, 10, cv::Vec3b(0, 0, 0));
  rgb.rowRange(0, 4) = cv::Vec3b(255, 255, 255);
  rgb(9, 9) = cv::Vec3b(200, 200, 200);
  const Palette palette = reduce_colors(rgb);
  EXPECT_EQ(palette.lab.size(), 2);
  EXPECT_EQ(palette.of_pixel(9, 9), palette.of_pixel(0, 0));
}

TEST(RegionContrast, MatchesASumOverPairsOfPixels) {
  const PixelLabels regions{cv::Mat1i({0, 0, 1, 1, 1, 2}).t(), 3};
  const Palette palette{cv::Mat1i({0, 1, 1, 2, 2, 0}).t(), {{10, 0, 5}, {50, 20, 0}, {90, -9, 3}}};
  const double centers[] = {1 / 6.0, 3.5 / 6, 5.5 / 6};
  double expected = 0;
  for (int own = 0; own < 2; ++own) {
    for (int other = 2; other < 6; ++other) {
      expected +=
          std::exp(-(centers[regions.of_pixel(other)] - centers[0]) / 0.4) / 2 *
          cv::norm(palette.lab[palette.of_pixel(own)] - palette.lab[palette.of_pixel(other)]);
    }
  }
  EXPECT_NEAR(region_contrast(regions, palette)(0), expected, 1e-3);
}

TEST(SubbandRarity, SubbandsAreTunedAsTheCubeOfTheCosine) {
  const double direction = 0.4;
  cv::Mat1f wave(21, 21);
  for (int i = 0; i < 21 * 21; ++i) {
    const int row = i / 21;
    wave(i) =
        std::sin(1.2 * ((i % 21 - 10) * std::cos(direction) + (row - 10) * std::sin(direction)));
  }
  const std::array<cv::Mat1f, 4> bands = steerable_subbands(wave);
  const double gain = bands[0](10, 10) / std::pow(std::cos(direction), 3);
  for (int i = 1; i < 4; ++i) {
    EXPECT_NEAR(bands[i](10, 10) / gain,
                std::pow(std::cos(direction - i * std::numbers::pi / 4), 3), 0.03);
  }
}

TEST(SubbandRarity, IsMinusTheLogOfTheBinsShare) {
  cv::Mat1f band(10, 10, 0.0F);
  band(3, 3) = 5;
  const cv::Mat1f rarity = coefficient_rarity(band);
  EXPECT_NEAR(rarity(3, 3), -std::log(2.0 / 200), 1e-5);
  EXPECT_NEAR(rarity(0, 0), -std::log(100.0 / 200), 1e-5);
}

TEST(SubbandRarity, FindsTheOddOrientation) {
  Picture picture{.rgb = cv::Mat3b(180, 320)};
  picture.rgb.forEach([](cv::Vec3b& pixel, const int* at) {
    const bool odd = cv::norm(cv::Point(at[1], at[0]) - kOddItem) < 16;
    pixel = cv::Vec3b::all(128 + 100 * std::cos(0.5 * at[odd ? 0 : 1]));
  });
  EXPECT_LT(miss_of_peak(saliency_model("subband-rarity")->push(picture)[0]), 18);
}

TEST(SaliencyModels, GiveADensityForBlankAndOddPictures) {
  for (const char* name : {"itti", "region-contrast", "subband-rarity", "gap"}) {
    for (const cv::Size size : {cv::Size(2, 2), cv::Size(720, 4), cv::Size(90, 160)}) {
      const auto predictor = saliency_model(name, size.aspectRatio());
      std::vector<GazeMap> maps =
          predictor->push({{}, cv::Mat3b::zeros(size), cv::Mat1b::zeros(size)});
      for (const GazeMap& map : predictor->finish()) maps.push_back(map);
      ASSERT_EQ(maps.size(), 1) << name;
      EXPECT_TRUE(cv::checkRange(maps[0], true, nullptr, 0, 1e6)) << name;
    }
  }
}

}  // namespace
}  // namespace fovea
