#include <gmock/gmock.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tests/support/support.h"

namespace fovea {
namespace {

using testing::HasSubstr;

class Measure : public testing::Test {
 protected:
  /// A copy of the source, through the filters and then a lossless or a lossy encoder.
  std::string copy(const std::string& name, const std::string& options,
                   const std::string& from = "") {
    return scratch.ffmpeg(name, "-i " + (from.empty() ? source : from) + " " + options);
  }

  static test::Outcome run_measure(const std::string& first, const std::string& second,
                                   const std::string& flags = "--predictor none") {
    test::Arguments arguments = test::words(flags);
    arguments.insert(arguments.begin(), {"measure", first, second, "--json"});
    return test::run_fovea(arguments);
  }

  static nlohmann::json measured(const std::string& first, const std::string& second,
                                 const std::string& flags = "--predictor none") {
    const test::Outcome outcome = run_measure(first, second, flags);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return nlohmann::json::parse(outcome.out);
  }

  test::Scratch scratch;
  std::string source = scratch.ffmpeg("source.y4m", "-f lavfi -i testsrc2=s=130x74:r=25:d=1");
};

double number_after(const std::string& text, const std::string& label) {
  return std::stod(text.substr(text.rfind(label) + label.size()));
}

TEST_F(Measure, AgreesWithFfmpegsFilters) {
  for (const std::string format : {"yuv420p", "yuv420p10le"}) {
    const std::string original = copy("original.mkv", "-c:v ffv1 -pix_fmt " + format);
    const std::string coded = copy("coded.mkv", "-c:v libx264 -crf 33", original);
    // FFmpeg's plain C is the judge, so that the processor does not matter.
    const std::string log = test::run({"ffmpeg", "-cpuflags", "0", "-i", coded, "-i", original,
                                       "-lavfi", "[0][1]psnr;[0][1]ssim", "-f", "null", "-"})
                                .err;
    const nlohmann::json result = measured(original, coded);
    EXPECT_NEAR(result["psnr_y_of_mean_error"].get<double>(), number_after(log, "PSNR y:"), 1e-4);
    EXPECT_NEAR(result["ssim_y"].get<double>(), number_after(log, "SSIM Y:"), 1e-5);
    EXPECT_EQ(result["frames"], 25);
  }
}

TEST_F(Measure, GivesValidJsonAndARowAFrameForIdenticalFiles) {
  const std::string gaze = scratch.write("gaze.csv", "frame,x,y\n3,60,30\n");
  const nlohmann::json result = measured(
      source, source, "--predictor center --gaze " + gaze + " --csv " + scratch / "frames.csv");
  for (const char* key : {"psnr_y", "ewpsnr", "worst_glances_psnr", "predicted_outside_psnr"})
    EXPECT_EQ(result[key], 100) << key;
  EXPECT_EQ(result["ssim_y"], 1);
  EXPECT_EQ(result["frames_with_gaze"], 1);
  EXPECT_THAT(result["predicted_caveat"].get<std::string>(), HasSubstr("not independent"));
  const std::string csv = test::read_file(scratch / "frames.csv");
  EXPECT_THAT(csv, testing::StartsWith("frame,time_ms,psnr_y,"));
  EXPECT_EQ(std::ranges::count(csv, '\n'), 26);
  EXPECT_EQ(run_measure(source, source, "--overwrite --csv " + source).status, 1);
}

TEST_F(Measure, PairsPicturesWhateverTheirTimesOrDepth) {
  const std::string retimed =
      copy("retimed.mkv",
           "-vf setpts=(2+N*N/100+N/10)/TB -fps_mode passthrough -pix_fmt yuv420p10le -c:v ffv1");
  EXPECT_EQ(measured(source, retimed)["psnr_y"], 100);
}

TEST_F(Measure, PairsAVariableRateWithItsCopyAtAConstantOne) {
  const std::string variable =
      copy("variable.mkv", "-vf select=lt(n\\,10)+not(mod(n\\,3)) -fps_mode passthrough -c:v ffv1");
  const nlohmann::json repeated =
      measured(variable, copy("repeated.mkv", "-vf fps=25 -c:v ffv1", variable));
  EXPECT_EQ(repeated["psnr_y"], 100);
  EXPECT_EQ(repeated["frames"], 15);
  const nlohmann::json thinned =
      measured(variable, copy("thinned.mkv", "-vf fps=12 -c:v ffv1", variable));
  EXPECT_EQ(thinned["psnr_y"], 100);
  EXPECT_THAT(thinned["notes"].dump(), HasSubstr("paired by time"));
  // At the mean rate there are as many frames as before, but not the same ones.
  const std::string resampled = copy("resampled.mkv", "-vf fps=15 -c:v ffv1", variable);
  ASSERT_EQ(measured(resampled, resampled)["frames"], 15);
  EXPECT_EQ(measured(variable, resampled)["psnr_y"], 100);
}

TEST_F(Measure, RefusesWhatCannotBePaired) {
  const std::pair<const char*, const char*> cases[] = {
      {"-vf scale=64:36", "130x74 and 64x36"},
      {"-frames:v 12", "ends after 12 frames"},
      {"-frames:v 24", "25 frames"},
      {"-vf tpad=stop=10", "the encode 35"},
      {"-vf tpad=start=1:start_mode=clone -frames:v 25", "out of step"}};
  for (const auto& [options, cause] : cases) {
    const test::Outcome outcome = run_measure(source, copy("other.y4m", options));
    EXPECT_EQ(outcome.status, 1) << options;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_EQ(run_measure("-", source).status, 2);
}

}  // namespace
}  // namespace fovea
