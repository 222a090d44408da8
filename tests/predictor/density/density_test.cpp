#include <fmt/core.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include <opencv2/imgproc.hpp>

#include "predictor/catalog.h"
#include "predictor/density/density_predictor.h"
#include "predictor/density/spline.h"
#include "predictor/density/trainer.h"
#include "tests/predictor/density/plain_density.h"
#include "tests/support/support.h"

namespace fovea::density {
namespace {

using test::error_of;
using testing::HasSubstr;

/// Blurred noise that changes with every frame, between black bars.
std::vector<Picture> noise_pictures(cv::Size size, int bar, int count) {
  cv::RNG random(7);
  std::vector<Picture> pictures(count);
  for (int i = 0; i < count; ++i) {
    Picture& picture = pictures[i];
    static_cast<FrameTime&>(picture) = {i, i / 25.0, 1 / 25.0};
    picture.content = {0, bar, size.width, size.height - 2 * bar};
    cv::Mat3b noise(picture.content.size());
    random.fill(noise, cv::RNG::UNIFORM, 0, 256);
    picture.rgb = cv::Mat3b(size, cv::Vec3b());
    cv::blur(noise, picture.rgb(picture.content), {3, 3});
  }
  return pictures;
}

class DensityTest : public testing::Test {
 protected:
  // From this far away a degree is 3.2 of the picture's 40 rows.
  static constexpr double kDistance = 4.6;
  static constexpr int kBar = 4;

  DensityTest() { settings.viewing_distance = kDistance; }

  WatchedClip clip(const std::string& name, const std::vector<cv::Point>& watched) {
    std::string csv = "viewer,frame,x,y\n";
    for (const Picture& picture : pictures) {
      for (std::size_t viewer = 0; viewer < watched.size(); ++viewer) {
        csv += fmt::format("{},{},{}.5,{}.5\n", viewer, picture.index, watched[viewer].x,
                           watched[viewer].y);
      }
    }
    const std::filesystem::path file = scratch.write(name + ".csv", csv);
    return {name, format, GazeRecording({&file, 1}, {}, format),
            [this](int /*side*/, const PictureVisitor& visit) {
              for (const Picture& picture : pictures) visit(picture);
            }};
  }

  static double radius(int r) { return degrees_to_heights(kRadiusDegrees[r], kDistance) * 40; }

  Model train() { return train_model(std::vector{clip("a", gaze)}, settings); }

  GazeMap predict(const Model& model) {
    const auto predictor = density::make_predictor(model, {format, kDistance});
    GazeMap last;
    for (const Picture& picture : pictures) last = predictor->push(picture).at(0);
    return last;
  }

  test::Scratch scratch;
  VideoFormat format{.width = 48, .height = 40, .aspect = 1.2, .frames = 3};
  std::vector<Picture> pictures = noise_pictures({48, 40}, kBar, 3);
  std::vector<cv::Point> gaze = {{1, 5}, {20, 20}, {22, 19}, {47, 30}, {35, 12}, {9, 27}};
  TrainingSettings settings{.predictor = "density"};
};

/// The share of the counts that lies in other bins. Single precision moves a few across an edge.
double share_misplaced(const Histogram& fast, const test::plain::Counts& plain) {
  Histogram difference(kMostBins, kMostBins, 0.0);
  fast.copyTo(difference(cv::Rect({}, fast.size())));
  for (const auto& [bin, count] : plain) difference(bin.first, bin.second) -= count;
  return cv::norm(difference, cv::NORM_L1) / 2 / cv::sum(fast)[0];
}

TEST_F(DensityTest, CountsAsThePlainFormulasDo) {
  const FeatureHistograms fast = count_features(std::vector{clip("a", gaze)}, settings).at(0);
  for (int f = 0; f < 9; ++f) {
    std::array<test::plain::Counts, kRadii> near;
    test::plain::Counts whole;
    for (int count = 1; count <= std::ssize(pictures); ++count) {
      const test::plain::Frame frame({pictures.begin(), pictures.begin() + count});
      for (const auto& bin : frame.values(f, {}, 100)) ++whole[bin];
      for (int r = 0; r < kRadii; ++r) {
        for (const cv::Point point : gaze) {
          for (const auto& bin : frame.values(f, point - cv::Point(0, kBar), radius(r))) {
            ++near[r][bin];
          }
        }
      }
    }
    for (int r = 0; r < kRadii; ++r) {
      SCOPED_TRACE(fmt::format("{}, radius {}", kFeatures[f].name, r));
      EXPECT_LT(share_misplaced(fast[f][r].gaze, near[r]), 0.002);
      if (kFeatures[f].measure == Measure::kContrast) {
        EXPECT_EQ(cv::sum(fast[f][r].reference)[0], gaze.size() * pictures.size());
      } else {
        EXPECT_LT(share_misplaced(fast[f][r].reference, whole), 0.002);
      }
    }
  }
}

double plain_patch_score(const std::vector<test::plain::Bin>& bins, const cv::Mat1f& map) {
  double sum = 0;
  for (const auto& [y, x] : bins) {
    if (y < map.rows && x < map.cols) sum += map(y, x);
  }
  return sum / bins.size();
}

TEST_F(DensityTest, PredictsAsThePlainFormulasDo) {
  DensityModel model = unpack_model(train());
  const test::plain::Frame frame(pictures);
  // Grid points 3.75 pixels apart, as nearly as they fit from edge to edge of 48x32 pixels.
  std::array<cv::Mat1d, 4> totals = {cv::Mat1d(9, 14, 1.0), cv::Mat1d(9, 14, 0.0),
                                     cv::Mat1d(9, 14, 0.0), cv::Mat1d(9, 14, 1.0)};
  for (int y = 0; y < 9; ++y) {
    for (int x = 0; x < 14; ++x) {
      for (const LearnedFeature& learned : model.features) {
        const cv::Point center(cvRound(x * 47 / 13.0), cvRound(y * 31 / 8.0));
        double score = 0;
        for (int r = 0; r < kRadii; ++r) {
          const auto bins = frame.values(feature_index(learned.feature.name), center, radius(r));
          score += plain_patch_score(bins, learned.densities[r]);
          totals[3](y, x) *= plain_patch_score(bins, learned.densities[r]);
        }
        totals[0](y, x) *= score;
        totals[1](y, x) += score;
        totals[2](y, x) += learned.weight * score;
      }
    }
  }
  std::vector<double> columns(24);
  std::vector<double> rows(16);
  for (int x = 0; x < 24; ++x) columns[x] = (2 * x + 0.5) * 13 / 47;
  for (int y = 0; y < 16; ++y) rows[y] = (2 * y + 0.5) * 8 / 31;
  for (int i = 0; i < 4; ++i) {
    cv::Mat1f knots;
    totals[i].convertTo(knots, CV_32F, 1 / cv::norm(totals[i], cv::NORM_INF));
    GazeMap expected(20, 24, 0.0F);  // Nothing in the bars.
    cv::Mat(cv::max(sample_spline(knots, columns, rows), 0.0)).copyTo(expected.rowRange(2, 18));
    model.combination = static_cast<Combination>(i);
    EXPECT_LT(cv::norm(predict(pack_model(model)), expected, cv::NORM_INF), 0.002) << i;
  }
}

TEST_F(DensityTest, ADensityIsGazeOverReferencePlusOne) {
  const cv::Mat1f map = feature_density(
      {.gaze = cv::Mat1d({1, 3}, {6, 2, 0}), .reference = cv::Mat1d({1, 3}, {1, 1, 0})});
  EXPECT_THAT(std::vector<float>(map), testing::ElementsAre(0.75, 0.25, 0));
}

TEST_F(DensityTest, FindsTheWatchedColourInANewPlace) {
  const auto paint = [&](cv::Point center) {
    pictures = noise_pictures({48, 40}, kBar, 3);
    for (Picture& picture : pictures) cv::circle(picture.rgb, center, 5, {220, 30, 30}, cv::FILLED);
  };
  paint({12, 14});
  gaze = {{12, 14}, {11, 13}, {14, 15}};
  settings.density.features = {"I_C"};
  const Model model = train();
  paint({36, 26});
  cv::Point peak;
  cv::minMaxLoc(predict(model), nullptr, nullptr, nullptr, &peak);
  EXPECT_LE(cv::norm(peak - cv::Point(18, 13)), 2);
}

TEST_F(DensityTest, AFitOwesNothingToTheClipsLeftOut) {
  const std::vector clips = {clip("a", {{5, 10}}), clip("b", gaze), clip("c", {{30, 30}})};
  const std::string without_first =
      serialize_model(train_model(std::span(clips).last(2), settings));
  EXPECT_EQ(serialize_model(DensityTrainer(clips, settings).fit(std::vector<std::size_t>{1, 2})),
            without_first);
  settings.seed = 2;
  EXPECT_NE(serialize_model(train_model(std::span(clips).last(2), settings)), without_first);
}

TEST_F(DensityTest, RefusesGazeThatIsAllOnTheBars) {
  gaze = {{10, 2}};
  EXPECT_THAT(error_of([&] { train(); }), HasSubstr("no gaze falls on the picture"));
}

TEST_F(DensityTest, RefusesSettingsThatDoNotFit) {
  const auto error_with = [&](const Settings& chosen) {
    settings.density = chosen;
    return error_of([&] { train(); });
  };
  EXPECT_THAT(error_with({.features = {"I_Y", "I_Y"}}), HasSubstr("named twice"));
  EXPECT_THAT(error_with({.weights = {1, 2}}), HasSubstr("2 weights were given for 9"));
  EXPECT_THAT(error_with({.features = {"I_Y"}, .weights = {-1}}), HasSubstr("positive"));
  EXPECT_THAT(error_with({.picture_side = 5}), HasSubstr("picture side"));
}

TEST_F(DensityTest, NamesTheDamageInAModel) {
  const auto error_with = [&, sound = train()](const std::string& name, std::vector<float> values) {
    Model model = sound;
    model.arrays.at(name) = std::move(values);
    return error_of([&] { predict(model); });
  };
  EXPECT_THAT(error_with("E_C.1deg", {0.5}), HasSubstr("'E_C.1deg' has 1 values"));
  EXPECT_THAT(error_with("I_Y.2deg.shape", {1, 1e9}), HasSubstr("'I_Y.2deg.shape' holds a value"));
  EXPECT_THAT(error_with("picture_side", {0}), HasSubstr("'picture_side' holds a value"));
}

TEST(DensityProperty, AnyContentAtAnyDistanceGivesASoundMap) {
  const auto sound = [] {
    const cv::Size size(*rc::gen::inRange(1, 40), *rc::gen::inRange(1, 40));
    const double distance = *rc::gen::inRange(1, 200) / 4.0;
    const auto predictor = make_built_in_predictor({.viewing_distance = distance});
    cv::Size first;
    for (Picture& picture : noise_pictures(size, 0, 2)) {
      const int x = *rc::gen::inRange(0, size.width);
      const int y = *rc::gen::inRange(0, size.height);
      picture.content = {x, y, *rc::gen::inRange(0, size.width - x) + 1,
                         *rc::gen::inRange(0, size.height - y) + 1};
      const GazeMap map = predictor->push(picture).at(0);
      if (picture.index == 0) first = map.size();
      RC_ASSERT(!map.empty() && map.size() == first && cv::checkRange(map, true, nullptr, 0, 10));
    }
  };
  EXPECT_TRUE(rc::check(sound));
}

}  // namespace
}  // namespace fovea::density
