#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "tests/support/support.h"
#include "tools/quality/trial_summary.h"

namespace fovea {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Would be a formula in a spreadsheet, and a script in a page.
const std::string kHostileName = "=<img src=x onerror=document.title='run'>";

/// Run in a frame as wide as a phone. It writes what it finds where --dump-dom shows it.
constexpr std::string_view kBrowserHarness = R"(<!doctype html>
<iframe src="report.html" width="360" height="700"></iframe>
<script>
window.onload = () => {
  const page = frames[0].document;
  const style = (selector) => frames[0].getComputedStyle(page.querySelector(selector));
  const overlayBefore = style("img.qp").display;
  page.querySelector("[type=range]").value = 20;
  page.querySelector("[value=qp]").click();
  document.body.textContent = "FOUND" + JSON.stringify({
    title: page.title,
    heading: page.querySelector("h1").textContent,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    images: [...page.images].filter((image) => image.naturalWidth).length,
    allImages: page.images.length,
    charts: page.querySelectorAll(".chart svg").length,
    clip: style(".plain").clipPath,
    overlay: [overlayBefore, style("img.qp").display],
  }).replace(/[<>&]/g, (c) => "\\u00" + c.charCodeAt(0).toString(16)) + "END";
};
</script>)";

class LadderCommands : public testing::Test {
 protected:
  /// Noise everywhere, so that bits can be saved anywhere. Four viewers look at one spot.
  std::string watched_clip(const std::string& name, int x, int y,
                           const std::string& timing = "r=10:d=0.8") {
    std::string gaze = "viewer,frame,x,y\n";
    for (int row = 0; row < 4 * 8; ++row)
      gaze += fmt::format("{},{},{},{}\n", row % 4, row / 4, x + row % 4, y);
    scratch.write(name + ".gaze.csv", gaze);
    return scratch.ffmpeg(name + ".y4m",
                          "-f lavfi -i testsrc2=s=256x128:" + timing + " -vf noise=alls=25:allf=t");
  }

  static nlohmann::json result_of(const std::string& command, const std::string& input,
                                  const std::string& flags) {
    test::Arguments arguments = test::words(flags + " --preset ultrafast --json");
    arguments.insert(arguments.begin(), {command, input});
    const test::Outcome outcome = test::run_fovea(arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return nlohmann::json::parse(outcome.out);
  }

  test::Scratch scratch;
  test::Scratch outputs;
};

TEST_F(LadderCommands, TrialJudgesByOtherViewersAndKeepsItsEncodes) {
  watched_clip(kHostileName, 30, 30);
  watched_clip("b", 220, 100);
  const std::string flags =
      "--crf 22,30,38 --arms predicted,offline,viewers --viewers 1 --predictor center --work " +
      outputs / "kept";
  const nlohmann::json first = result_of(
      "trial", scratch.path(), flags + " --csv " + outputs / "a.csv" + " -o " + outputs / "a.html");
  // Nobody looks at the middle, so the center prior can only do worse than their gaze.
  const nlohmann::json& offline = first["savings"][1];
  EXPECT_EQ(offline["arm"], "offline");
  EXPECT_GT(offline["least_saving"], 10);
  EXPECT_LT(offline["ci95_low"], offline["saving"]);
  EXPECT_LT(first["means"][1]["whole_db"], 0);
  EXPECT_GT(first["paired_tests"][0]["more_saving"], 10);
  EXPECT_EQ(first["worth"], "Prediction is worth less than 1 viewer.");
  EXPECT_THAT(test::read_file(outputs / "a.csv"), HasSubstr("\n'=<img"));
  EXPECT_THAT(test::read_file(outputs / "a.html"), Not(HasSubstr("<img src=x")));

  const nlohmann::json again = result_of("trial", scratch.path(), flags);
  EXPECT_EQ(again["encodes_made"], 0);
  EXPECT_EQ(again["clips"], first["clips"]);

  // New gaze makes the two offline ladders anew, and another strength all three foveated ones.
  watched_clip("b", 200, 100);
  EXPECT_EQ(result_of("trial", scratch.path(), flags + " --clips b")["encodes_made"], 6);
  EXPECT_EQ(result_of("trial", scratch.path(), flags + " --clips b --strength 0.5")["encodes_made"],
            9);
}

TEST_F(LadderCommands, CompareSamplesALongVideoAndOwnsUpToItsJudge) {
  const nlohmann::json result =
      result_of("compare", watched_clip("long", 0, 0, "r=10:d=10"),
                "--crf 24,34 --predictor center --strength 0,1 --samples 2 --sample-seconds 0.4");
  EXPECT_EQ(result["frames"], 8);
  EXPECT_EQ(result["judged_by"], "predicted_ewpsnr");
  EXPECT_THAT(result["verdict"].get<std::string>(), HasSubstr("fovea itself predicts"));
  EXPECT_EQ(result["arms"][0]["arm"], "center x0");
  EXPECT_EQ(result["arms"][0]["bd_rate"]["psnr_y"], 0);
  EXPECT_GT(result["arms"][1]["bd_rate"]["psnr_y"], 0);
}

TEST_F(LadderCommands, CurvesThatDoNotOverlapGetAMessageAndNoNumber) {
  const std::string video = watched_clip("a", 250, 120);
  const nlohmann::json result = result_of(
      "compare", video, "--crf 24,24.5 --predictor center --gaze " + scratch / "a.gaze.csv");
  EXPECT_TRUE(result["arms"][0]["saving"].is_null());
  EXPECT_THAT(result["verdict"].get<std::string>(), HasSubstr("do not overlap"));
}

TEST_F(LadderCommands, RefuseWrongUsageBeforeAnyWork) {
  for (const char* line : {"compare a.mp4 --crf 28", "compare a.mp4 --strength 9", "compare -",
                           "compare a.mp4 -o x --csv ./x", "trial a --arms plain",
                           "trial a --viewers 0", "trial a --seconds 0"}) {
    EXPECT_EQ(test::run_fovea(test::words(line)).status, 2) << line;
  }
}

TEST_F(LadderCommands, ReportWorksInABrowserAtAPhonesWidth) {
  if (test::run({"chromium", "--version"}).status != 0) GTEST_SKIP() << "chromium is not installed";
  result_of("compare", watched_clip(kHostileName, 128, 55),
            "--crf 24,34 --predictor center -o " + outputs / "report.html");
  const std::string dom =
      test::run({"chromium", "--headless", "--no-sandbox", "--disable-gpu",
                 "--disable-background-networking", "--allow-file-access-from-files",
                 "--user-data-dir=" + outputs / "profile", "--dump-dom",
                 "file://" + outputs.write("harness.html", std::string(kBrowserHarness))})
          .out;
  const std::size_t start = dom.find("FOUND{");
  ASSERT_NE(start, std::string::npos) << dom;
  const auto found = nlohmann::json::parse(dom.substr(start + 5, dom.rfind("END") - start - 5));
  EXPECT_THAT(found["title"].get<std::string>(), HasSubstr(kHostileName));
  EXPECT_THAT(found["heading"].get<std::string>(), HasSubstr(kHostileName));
  EXPECT_EQ(found["overflow"], 0);
  EXPECT_EQ(found["images"], 12);
  EXPECT_EQ(found["allImages"], 12);
  EXPECT_GE(found["charts"], 7);
  EXPECT_THAT(found["clip"].get<std::string>(), HasSubstr("80%"));
  EXPECT_EQ(found["overlay"], nlohmann::json::array({"none", "block"}));
}

TEST(TrialSummary, InterpolatesViewersOnALogarithmicScale) {
  const std::vector<CurvePoint> curve = {{1, 10}, {4, 30}, {16, 35}};
  EXPECT_DOUBLE_EQ(viewers_for_saving(curve, 20), 2);
  EXPECT_TRUE(std::isnan(viewers_for_saving(curve, 5)));
  EXPECT_TRUE(std::isnan(viewers_for_saving(curve, 40)));
}

}  // namespace
}  // namespace fovea
