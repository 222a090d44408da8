#include "predictor/neural/neural.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "predictor/catalog.h"
#include "predictor/neural/last_stage.h"
#include "predictor/parallel.h"
#include "predictor/scene_analyzer.h"
#include "tests/support/support.h"

namespace fovea::test {
namespace {

using ::testing::HasSubstr;
using Frames = std::vector<cv::Mat3b>;

constexpr double kNeuralFps = 12;
const cv::Size kWideFrame(398, 224);

cv::Mat3b blotchy_ground(cv::Size size, int seed = 1) {
  cv::Mat1b blotches(size / 8 + cv::Size(1, 1));
  cv::RNG(seed).fill(blotches, cv::RNG::UNIFORM, 80, 140);
  cv::resize(blotches, blotches, size, 0, 0, cv::INTER_CUBIC);
  cv::Mat3b ground;
  cv::cvtColor(blotches, ground, cv::COLOR_GRAY2RGB);
  return ground;
}

/// `place` is in shares of the width and height.
cv::Mat3b with_drawn_face(const cv::Mat3b& ground, cv::Point2d place) {
  cv::Mat3b frame = ground.clone();
  const cv::Point center(cvRound(place.x * frame.cols), cvRound(place.y * frame.rows));
  const auto oval = [&](cv::Point offset, cv::Size axes, const cv::Scalar& color) {
    cv::ellipse(frame, center + offset, axes, 0, 0, 360, color, cv::FILLED, cv::LINE_AA);
  };
  oval({0, -5}, {20, 23}, {50, 30, 20});
  oval({0, 1}, {17, 22}, {230, 180, 150});
  oval({-7, -4}, {3, 2}, {30, 20, 20});
  oval({7, -4}, {3, 2}, {30, 20, 20});
  oval({0, 12}, {6, 2}, {160, 60, 60});
  return frame;
}

std::vector<Picture> analyzed_pictures(const Frames& frames, double start = 0) {
  SceneAnalyzer analyzer;
  std::vector<Picture> pictures(frames.size());
  for (std::size_t i = 0; i < frames.size(); ++i) {
    Picture& picture = pictures[i];
    picture.index = static_cast<std::int64_t>(i);
    picture.time = start + i / kNeuralFps;
    picture.duration = 1 / kNeuralFps;
    picture.rgb = frames[i];
    analyzer.analyze(picture);
  }
  return pictures;
}

std::vector<GazeMap> neural_maps(const std::vector<Picture>& pictures,
                                 const Model& model = neural_model()) {
  const auto predictor = make_predictor(model, {});
  std::vector<GazeMap> maps;
  for (const Picture& picture : pictures) {
    std::ranges::copy(predictor->push(picture), std::back_inserter(maps));
  }
  std::ranges::copy(predictor->finish(), std::back_inserter(maps));
  return maps;
}

/// The last map of a short still shot.
GazeMap neural_map(const cv::Mat3b& frame, const Model& model = neural_model()) {
  return neural_maps(analyzed_pictures(Frames(4, frame)), model).back();
}

/// The density round a place, where the whole map's mean is 1.
double density_near(const GazeMap& map, cv::Point2d place) {
  const cv::Point cell(cvFloor(place.x * map.cols), cvFloor(place.y * map.rows));
  return cv::mean(with_unit_mean(map)(cv::Rect(cell - cv::Point(1, 1), cv::Size(3, 3))))[0];
}

/// One length-delimited field of a protocol buffer, shorter than 16 kB.
std::string proto_field(int number, const std::string& bytes) {
  const int size = static_cast<int>(bytes.size());
  return std::string{static_cast<char>(number << 3 | 2), static_cast<char>(size | 128),
                     static_cast<char>(size >> 7)} +
         bytes;
}

/// An ONNX network of one 1x1 convolution: a weighted sum of red, green and blue for each map.
std::string color_network(const std::vector<float>& weights) {
  const char maps = static_cast<char>(weights.size() / 3);
  const std::string tensor =
      std::string{8, maps, 8, 3, 8, 1, 8, 1, 16, 1} + proto_field(8, "w") +
      proto_field(9, {reinterpret_cast<const char*>(weights.data()), weights.size() * 4});
  const std::string kernel = proto_field(1, "kernel_shape") + std::string{64, 1, 64, 1};
  const std::string node = proto_field(1, "x") + proto_field(1, "w") + proto_field(2, "y") +
                           proto_field(4, "Conv") + proto_field(5, kernel);
  std::string shape;
  for (const char size : {1, 3, 32, 32}) shape += proto_field(1, {8, size});
  const std::string type =
      proto_field(2, proto_field(1, std::string{8, 1} + proto_field(2, shape)));
  return std::string{8, 6} + proto_field(8, {16, 11}) +
         proto_field(7, proto_field(1, node) + proto_field(5, tensor) +
                            proto_field(11, proto_field(1, "x") + type) +
                            proto_field(12, proto_field(1, "y") + type));
}

/// Quick to run, and the same everywhere on a grey picture.
Model redness_model() {
  return neural_model(color_network({1, 0, 0}));
}

cv::Mat3b red_spot(cv::Point2d place) {
  cv::Mat3b frame(kWideFrame, cv::Vec3b(2, 90, 90));
  cv::circle(frame, cv::Point(place.x * frame.cols, place.y * frame.rows), 20, {255, 90, 90},
             cv::FILLED);
  return frame;
}

TEST(Neural, FindsAFaceInPicturesOfAnyShape) {
  for (const cv::Size size : {kWideFrame, cv::Size(224, 398), cv::Size(224, 224)}) {
    const GazeMap map = neural_map(with_drawn_face(blotchy_ground(size), {0.28, 0.35}));
    EXPECT_EQ(map.size(), grid_size(size.aspectRatio(), 36));
    EXPECT_GT(density_near(map, {0.28, 0.35}), 8) << size;
    EXPECT_LT(density_near(map, {0.8, 0.8}), 1) << size;
  }
}

TEST(Neural, FindsAFaceInTheDark) {
  const cv::Mat3b dark = with_drawn_face(blotchy_ground(kWideFrame), {0.7, 0.4}) * 0.25;
  EXPECT_GT(density_near(neural_map(dark), {0.7, 0.4}), 8);
}

TEST(Neural, GivesASubtitleMoreThanItsShareBesideAFace) {
  cv::Mat3b frame = with_drawn_face(blotchy_ground(kWideFrame), {0.5, 0.35});
  cv::putText(frame, "Nobody saw the train leave.", {105, 205}, cv::FONT_HERSHEY_SIMPLEX, 0.42,
              cv::Scalar::all(255), 1, cv::LINE_AA);
  const GazeMap map = neural_maps(analyzed_pictures(Frames(12, frame))).back();
  for (const double x : {0.35, 0.5, 0.65}) EXPECT_GT(density_near(map, {x, 0.9}), 1) << x;
}

TEST(Neural, GivesACaptionInACornerItsShareBesideAFace) {
  cv::Mat3b frame = with_drawn_face(blotchy_ground(kWideFrame), {0.5, 0.4});
  cv::putText(frame, "Home 2 Away 1", {4, 14}, cv::FONT_HERSHEY_SIMPLEX, 0.36, cv::Scalar::all(255),
              1, cv::LINE_AA);
  EXPECT_GT(density_near(neural_map(frame), {0.07, 0.05}), 1);
}

TEST(Neural, GivesBlackBarsNothing) {
  cv::Mat3b frame;
  cv::copyMakeBorder(blotchy_ground({398, 162}), frame, 31, 31, 0, 0, cv::BORDER_CONSTANT);
  const GazeMap map = neural_map(frame);
  EXPECT_EQ(cv::countNonZero(map.rowRange(0, 5)) + cv::countNonZero(map.rowRange(31, 36)), 0);
  EXPECT_EQ(cv::countNonZero(map.rowRange(5, 31)), 26 * map.cols);
}

TEST(Neural, SpreadsOutOverABlankPicture) {
  const GazeMap map = with_unit_mean(neural_map(cv::Mat3b(kWideFrame, cv::Vec3b())));
  EXPECT_GT(cv::countNonZero(map > 0.3), static_cast<int>(map.total()) / 4);
}

TEST(Neural, ReturnsEachMapAtOnceIfCausalAndElseAfterABoundedDelay) {
  const auto causal = make_predictor(redness_model(), {.causal = true});
  const auto patient = make_predictor(redness_model(), {});
  std::size_t owed = 0;
  for (const Picture& picture : analyzed_pictures(Frames(40, red_spot({0.5, 0.5})))) {
    EXPECT_EQ(causal->push(picture).size(), 1);
    owed = owed + 1 - patient->push(picture).size();
    EXPECT_LE(owed, 1 + spare_threads() * kNeuralFps / 2);
  }
  EXPECT_TRUE(causal->finish().empty());
  EXPECT_EQ(patient->finish().size(), owed);
}

TEST(Neural, CarriesNothingAcrossACut) {
  const auto first = analyzed_pictures(Frames(6, red_spot({0.2, 0.5})));
  const auto second = analyzed_pictures(Frames(6, red_spot({0.8, 0.5})), 6 / kNeuralFps);
  auto both = first;
  both.insert(both.end(), second.begin(), second.end());
  const std::vector<GazeMap> maps = neural_maps(both, redness_model());
  EXPECT_EQ(cv::norm(maps[5], neural_maps(first, redness_model()).back()), 0);
  EXPECT_EQ(cv::norm(maps[6], neural_maps(second, redness_model()).front()), 0);
}

TEST(Neural, PrefersWhatMovesAgainstAPanningCamera) {
  const cv::Mat3b world = blotchy_ground({480, 224});
  const cv::Mat3b thing = blotchy_ground({44, 44}, 2);
  Frames frames;
  for (int i = 0; i < 14; ++i) {
    cv::Mat3b& frame = frames.emplace_back(world(cv::Rect({3 * i, 0}, kWideFrame)).clone());
    thing.copyTo(frame(cv::Rect({80 + 3 * i, 90}, thing.size())));
  }
  const GazeMap map = neural_maps(analyzed_pictures(frames), redness_model())[10];
  EXPECT_GT(density_near(map, {0.33, 0.5}), 1.5 * density_near(map, {0.67, 0.5}));
}

TEST(Neural, FitsTheCameraDespiteAMovingThing) {
  cv::Mat2f zoom(36, 64);
  zoom.forEach([](cv::Vec2f& way, const int* at) { way = cv::Vec2f(at[1] - 20, at[0]) * 0.01; });
  cv::Mat2f motion = zoom.clone();
  motion(cv::Rect(20, 8, 20, 20)) = cv::Vec2f(1, -1);
  EXPECT_LT(cv::norm(camera_motion(motion, {0, 0, 64, 36}), zoom, cv::NORM_INF), 0.02);
}

TEST(Neural, RunsAUsersNetwork) {
  const Scratch scratch;
  const auto predictor = make_predictor(
      {.model = scratch.write("red.onnx", color_network({1, 0, 0}))}, {.causal = true});
  const GazeMap map = predictor->push(analyzed_pictures({red_spot({0.7, 0.6})})[0])[0];
  EXPECT_GT(density_near(map, {0.7, 0.6}), 5 * density_near(map, {0.3, 0.6}));
}

TEST(Neural, RefusesANetworkThatBreaksTheContract) {
  const auto error = [](const std::string& onnx) {
    return error_of([&] { neural_map(red_spot({0.5, 0.5}), neural_model(onnx)); });
  };
  EXPECT_THAT(error("not a network"), HasSubstr("neither a fovea model nor an ONNX network"));
  EXPECT_THAT(error(color_network({-1, 0, 0})), HasSubstr("not a density"));
  EXPECT_THAT(error(color_network({1, 0, 0, 0, 1, 0})), HasSubstr("not one map"));
}

TEST(Neural, RefusesADamagedLastStage) {
  Model model = redness_model();
  model.arrays["stage"].assign(kStageWeights, 3e38F);
  EXPECT_THAT(error_of([&] { neural_map(red_spot({0.5, 0.5}), model); }), HasSubstr("damaged"));
  model.arrays["stage"].pop_back();
  EXPECT_THAT(error_of([&] { make_predictor(model, {}); }), HasSubstr("damaged"));
}

TEST(Neural, LastStageLearnsTheCueThatDrawsGazeUnlessItIsLeftOut) {
  cv::Mat1f cues(kCueCount, 16, 0.0F);
  cues(kCueSpeed, 5) = 3;
  StageExample example{.gaze = cv::Mat1f(4, 4, 0.5F / 15)};
  example.gaze(1, 1) = 0.5;
  cues.convertTo(example.cues, CV_16F);
  const std::span<const StageExample> clips[] = {{&example, 1}};

  const std::vector<float> weights = fit_stage(clips, {});
  EXPECT_NEAR(apply_stage(weights, cues)(5) / 16, 0.5, 0.02);
  EXPECT_EQ(weights, fit_stage(clips, {}));
  EXPECT_FLOAT_EQ(apply_stage(fit_stage(clips, {.without = 1 << kCueSpeed}), cues)(5), 1);
}

}  // namespace
}  // namespace fovea::test
