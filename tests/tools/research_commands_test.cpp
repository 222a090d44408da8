#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "tests/support/support.h"

namespace fovea::test {
namespace {

using testing::HasSubstr;

nlohmann::json fovea_json(const std::string& arguments) {
  const Outcome outcome = run_fovea(words(arguments + " --json"));
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return nlohmann::json::parse(outcome.out);
}

/// Three grey clips, each with a red and a blue square. The red one is watched in a and b, which
/// have it in different corners, and the blue one in c.
class Validate : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    corpus = std::make_unique<Scratch>();
    add_clip("a", 8, 72, 16);
    add_clip("b", 72, 8, 80);
    add_clip("c", 72, 8, 16);
  }
  static void TearDownTestSuite() { corpus.reset(); }

  static void add_clip(const std::string& name, int red_x, int blue_x, int gaze_x) {
    corpus->ffmpeg(name + ".y4m",
                   fmt::format("-f lavfi -i color=gray:96x64:d=0.2,drawbox={}:8:16:16:red:fill,"
                               "drawbox={}:8:16:16:blue:fill",
                               red_x, blue_x));
    std::string csv = "viewer,frame,x,y\n";
    for (int viewer = 0; viewer < 4; ++viewer) {
      for (int frame = 0; frame < 5; ++frame) {
        csv += fmt::format("{},{},{},16\n", viewer, frame, gaze_x + frame * (viewer + 1) * 0.1);
      }
    }
    corpus->write(name + ".gaze.csv", csv);
  }

  static std::string on_corpus(const std::string& command, const std::string& flags) {
    return fmt::format("{} {} {}", command, corpus->path().string(), flags);
  }

  static inline std::unique_ptr<Scratch> corpus;
  Scratch scratch;
};

TEST_F(Validate, PutsPredictorsBetweenTheCenterAndTheHumans) {
  const auto tables =
      fovea_json(on_corpus("validate", "--predictor none --table metrics,thesis,local-nss"));
  const auto& rows = tables["metrics"];
  ASSERT_EQ(rows.size(), 3);
  EXPECT_EQ(rows[0]["predictor"], "center");
  EXPECT_EQ(rows[0]["gain"], 0);
  EXPECT_EQ(rows[1]["auc"], 0.5);
  EXPECT_GT(rows[2]["nss"], 5);
  EXPECT_EQ(tables["thesis"][0]["below_chance"], 1);
  EXPECT_EQ(tables["thesis"][0]["df_chance"], 14);
  EXPECT_EQ(tables["thesis"][0]["df_human"], 28);
  EXPECT_EQ(tables["local-nss"].size(), 6);
  EXPECT_LT(tables["local-nss"][2]["SC"], 0);
}

TEST_F(Validate, LeavesOutTheClipThatItScores) {
  const std::string flags = "--predictor density --features I_C --picture-side 64 --table clips ";
  const auto nss = [&](const std::string& more) {
    return fovea_json(on_corpus("validate", flags + more))["clips"][1]["nss"].get<double>();
  };
  EXPECT_LT(nss("--leave-one-out --clips c"), 0);
  EXPECT_GT(nss("--clips c --train-on " + corpus->path().string()), 1);
  EXPECT_GT(nss("--leave-one-out --clips a"), 1);
  EXPECT_LT(nss("--leave-one-out --clips a --same-scene a+b"), 0);
}

TEST_F(Validate, ScoresEveryVariantAlikeOnAnyNumberOfThreads) {
  const std::string command = on_corpus(
      "validate",
      "--predictor density --picture-side 48 --leave-one-out --variants --csv --threads ");
  const std::string csv = run_fovea(words(command + "1")).out;
  EXPECT_EQ(std::ranges::count(csv, '\n'), 16);
  EXPECT_THAT(csv, HasSubstr("\ndensity:weighted-sum,"));
  EXPECT_EQ(run_fovea(words(command + "3")).out, csv);
}

TEST_F(Validate, TrainingAnalyzesAndPlots) {
  const auto tables = fovea_json(on_corpus(
      "train", fmt::format("--predictor density --picture-side 64 --analyze -o {} --plot {}",
                           scratch / "a.model", scratch / "maps.png")));
  EXPECT_EQ(tables["kolmogorov-smirnov"].size(), 24);
  EXPECT_LT(tables["kolmogorov-smirnov"][0]["p"], 1e-100);
  EXPECT_GT(tables["kolmogorov-smirnov"][0]["p_same"], 0.05);
  EXPECT_EQ(tables["homogeneity"].size(), 36);
  EXPECT_EQ(probe(scratch / "maps.png")["streams"][0]["codec_name"], "png");

  fovea_json(on_corpus("validate", fmt::format("--clips b --frame 4 --model {} --spotlight {}",
                                               scratch / "a.model", scratch / "lit.png")));
  EXPECT_EQ(probe(scratch / "lit.png")["streams"][0]["height"], 3 * 360);
}

TEST_F(Validate, NamesWhatIsWrong) {
  const auto expect_refusal = [&](const std::string& flags, int status, const std::string& cause) {
    const Outcome outcome = run_fovea(words(on_corpus("validate", "--predictor none " + flags)));
    EXPECT_EQ(outcome.status, status) << flags;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  };
  expect_refusal("--variants", 2, "--leave-one-out or --train-on");
  expect_refusal("--leave-one-out --same-scene a+z", 2, "no clip called 'z'");
  expect_refusal("--leave-one-out --same-scene a+b,c+b", 1, "at least two scenes");
  expect_refusal("--clips a --frame 5 --spotlight " + scratch / "lit.png", 1, "has no frame 5");
  EXPECT_THAT(scratch.names(), testing::IsEmpty());
  expect_refusal("--model " + scratch.write("cut.model", "FOVEAMDL"), 1, "cut.model: the model is");
}

/// A dot circles for two seconds. Viewers 0 and 1 follow it on clocks that are off by 240 and
/// -120 ms; viewer 2 stares at the middle.
class Calibrate : public testing::Test {
 protected:
  Calibrate() {
    std::string csv = "viewer,time_ms,x,y\n";
    for (int ms = 0; ms < 2400; ms += 20) {
      for (const int viewer : {0, 1}) {
        // A frame is on screen, and a sample stands, for a while after its time.
        const double angle = 2 * (ms - 10 - (viewer == 0 ? 240 : -120)) / 1000.0;
        csv += fmt::format("{},{},{},{}\n", viewer, ms, 160 + 80 * std::cos(angle),
                           120 + 80 * std::sin(angle));
      }
      csv += fmt::format("2,{},160,120\n", ms);
    }
    gaze = scratch.write("tracker.csv", csv);
  }

  std::string film(const std::string& color) {
    return scratch.ffmpeg(
        color + ".y4m",
        fmt::format("-f lavfi -i color=black:320x240:d=2.4 -f lavfi -i color={}:20x20:d=2 "
                    "-filter_complex overlay=151+80*cos(2*t):111+80*sin(2*t):eof_action=pass",
                    color));
  }

  Scratch scratch;
  std::string gaze;
};

TEST_F(Calibrate, FindsEachClockAndRejectsWhoDidNotFollow) {
  const std::string video = film("red");
  const auto viewers = fovea_json(fmt::format("calibrate {} --gaze {} --discard 0.4 -o {}", video,
                                              gaze, scratch / "aligned.csv"))["viewers"];
  EXPECT_NEAR(viewers[0]["offset_ms"], 240, 12);
  EXPECT_NEAR(viewers[1]["offset_ms"], -120, 12);
  EXPECT_EQ(viewers[1]["verdict"], "accepted");
  EXPECT_EQ(viewers[2]["verdict"], "rejected");
  EXPECT_THAT(read_file(scratch / "aligned.csv"), testing::StartsWith("viewer,frame,x,y\n0,10,"));

  const auto again =
      fovea_json(fmt::format("calibrate {} --gaze {}", video, scratch / "aligned.csv"))["viewers"];
  ASSERT_EQ(again.size(), 2);
  EXPECT_NEAR(again[0]["offset_ms"], 0, 2);
  EXPECT_NEAR(again[1]["offset_ms"], 0, 2);
}

TEST_F(Calibrate, NeedsARedDot) {
  const Outcome outcome = run_fovea({"calibrate", film("white"), "--gaze", gaze});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("red dot"));
}

}  // namespace
}  // namespace fovea::test
