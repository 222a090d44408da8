#include <fmt/format.h>
#include <gmock/gmock.h>
#include <omp.h>

#include <opencv2/imgproc.hpp>

#include "fovea/error.h"
#include "predictor/catalog.h"
#include "tests/support/support.h"

namespace fovea::gap {
namespace {

using testing::HasSubstr;

constexpr int kChaseFrames = 22;
constexpr int kChaseLag = 8;  // Frames.
constexpr VideoFormat kChaseFormat{80, 60, 4.0 / 3, 25, kChaseFrames / 25.0, kChaseFrames};

cv::Point chased_dot(int frame) {
  return {25 + frame, 30};
}

Picture chase_picture(int frame) {
  Picture picture{{frame, frame / 25.0, 1 / 25.0}, cv::Mat3b(60, 80, cv::Vec3b::all(60))};
  cv::circle(picture.rgb, chased_dot(frame), 3, {255, 80, 80}, cv::FILLED);
  return picture;
}

/// Viewers who trail a moving dot.
WatchedClip chase_clip() {
  cv::RNG random(1);
  std::string rows = "viewer,frame,x,y\n";
  for (int viewer = 0; viewer < 20; ++viewer) {
    for (int frame = 0; frame < kChaseFrames; ++frame) {
      const double x = chased_dot(frame - kChaseLag).x + random.uniform(0.0, 1.0);
      rows += fmt::format("{},{},{:.2f},30.5\n", viewer, frame, x);
    }
  }
  const test::Scratch scratch;
  const std::filesystem::path file = scratch.write("chase.gaze.csv", rows);
  return {"chase", kChaseFormat, GazeRecording({&file, 1}, {}, kChaseFormat),
          [](int /*side*/, const PictureVisitor& visit) {
            for (int frame = 0; frame < kChaseFrames; ++frame) visit(chase_picture(frame));
          }};
}

TrainingSettings chase_training() {
  return {.predictor = "gap",
          .gap = {.base = "subband-rarity", .gaze_points = 100, .cell_step = 2}};
}

std::vector<GazeMap> chase_maps(const Model& model) {
  const auto predictor = make_predictor(model, {.format = kChaseFormat});
  std::vector<GazeMap> maps;
  for (int frame = 0; frame <= kChaseFrames; ++frame) {
    const std::vector<GazeMap> ready =
        frame < kChaseFrames ? predictor->push(chase_picture(frame)) : predictor->finish();
    maps.insert(maps.end(), ready.begin(), ready.end());
  }
  return maps;
}

TEST(Gap, LearnsThatGazeTrailsASalientRegion) {
  const WatchedClip clip = chase_clip();
  std::map<std::string, float> at_gaze;
  for (const NamedModel& variant :
       make_trainer({&clip, 1}, chase_training())->fit_variants(every_index({&clip, 1}))) {
    const std::vector<GazeMap> maps = chase_maps(parse_model(serialize_model(variant.model)));
    ASSERT_EQ(maps.size(), kChaseFrames) << variant.name;
    for (const GazeMap& map : maps) EXPECT_TRUE(cv::checkRange(map, true, nullptr, 0, 1e6));
    at_gaze[variant.name] = with_unit_mean(maps[11])(chased_dot(11 - kChaseLag));
  }
  EXPECT_EQ(at_gaze.size(), 5);
  EXPECT_GT(at_gaze["GSM"], 2 * at_gaze["ORIG"]);
  EXPECT_GT(at_gaze["GSM+E"], 2 * at_gaze["ORIG"]);
}

TEST(Gap, RepeatsFromItsSeedOnAnyNumberOfThreads) {
  const WatchedClip clip = chase_clip();
  TrainingSettings settings = chase_training();
  settings.gap.codebook_size = 4;
  const int threads = omp_get_max_threads();
  omp_set_num_threads(1);
  const std::string alone = serialize_model(train_model({&clip, 1}, settings));
  omp_set_num_threads(3);
  EXPECT_TRUE(serialize_model(train_model({&clip, 1}, settings)) == alone);
  omp_set_num_threads(threads);
  settings.seed = 2;
  EXPECT_FALSE(serialize_model(train_model({&clip, 1}, settings)) == alone);
}

TEST(Gap, NeedsSamplesForEyeMovementTypes) {
  WatchedClip clip = chase_clip();
  clip.recorded_as_samples = false;
  TrainingSettings settings = chase_training();
  settings.gap.variant = "BS+E";
  EXPECT_THAT(test::error_of([&] { train_model({&clip, 1}, settings); }), HasSubstr("fixations"));
  settings.gap.gaze_points = 0;
  EXPECT_THROW(train_model({&clip, 1}, settings), UsageError);
}

TEST(Gap, DoesNotWaitWhenCausal) {
  const auto predictor =
      make_predictor(PredictorSettings{.name = "gap"}, {.format = kChaseFormat, .causal = true});
  for (int frame = 0; frame < 3; ++frame)
    EXPECT_EQ(predictor->push(chase_picture(frame)).size(), 1);
  EXPECT_TRUE(predictor->finish().empty());
}

TEST(Gap, ASharedBaseGivesTheSameMaps) {
  const Model model{"gap", {}, {{"base", "itti"}, {"variant", "ORIG"}}};
  SharedParts parts;
  const auto first = make_predictor(model, {.format = kChaseFormat, .shared_parts = &parts});
  const auto second = make_predictor(model, {.format = kChaseFormat, .shared_parts = &parts});
  const auto alone = make_predictor(model, {.format = kChaseFormat});
  for (int frame = 0; frame < 2; ++frame) {
    const Picture picture = chase_picture(frame);
    first->push(picture);
    EXPECT_EQ(cv::norm(second->push(picture)[0], alone->push(picture)[0]), 0);
  }
}

TEST(Gap, NamesWhatIsWrongWithAModel) {
  const std::vector<float> codebook(121, 0.1F);
  const Model sound{"gap",
                    {{"weights", {1, 1}},
                     {"linear", {0}},
                     {"cell-step", {1}},
                     {"codebook-11", codebook},
                     {"codebook-31", codebook}},
                    {{"base", "itti"}, {"variant", "GSM"}}};
  const auto error_in = [](const Model& model) {
    return test::error_of([&] { make_predictor(model, {}); });
  };
  EXPECT_EQ(error_in(sound), "");
  for (const auto& array : sound.arrays) {
    for (const std::vector<float>& values :
         {std::vector<float>(), std::vector<float>(array.second.size(), -1e30F)}) {
      Model damaged = sound;
      damaged.arrays[array.first] = values;
      EXPECT_THAT(error_in(damaged), HasSubstr(array.first));
    }
  }
  for (const auto& label : sound.labels) {
    Model damaged = sound;
    damaged.labels[label.first] = "gap";
    EXPECT_THAT(error_in(damaged), HasSubstr("no " + label.first));
  }
}

}  // namespace
}  // namespace fovea::gap
