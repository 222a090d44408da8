// Every displayed frame comes out once and in time with the sound, or the job fails.

#include <gmock/gmock.h>

#include "tests/support/video.h"

namespace fovea::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

/// When the tone, which begins late, is first heard.
double first_sound(const std::string& path) {
  const std::string log = run({"ffmpeg", "-copyts", "-i", path, "-vn", "-af",
                               "silencedetect=d=0.05", "-f", "null", "-"})
                              .err;
  return std::stod(log.substr(log.find("silence_end: ") + 13));
}

std::vector<double> times_against_sound(const std::string& path) {
  std::vector<double> times = frame_times(path);
  const double sound = first_sound(path);
  for (double& time : times) time -= sound;
  return times;
}

class Timing : public testing::Test {
 protected:
  std::string encode_as(const std::string& input, const std::string& name) const {
    return encoded(input, scratch_ / name, "--predictor center --overwrite");
  }

  void expect_in_sync(const std::string& input) const {
    const std::vector<double> before = times_against_sound(input);
    for (const char* name : {"out.mp4", "out.mkv"}) {
      EXPECT_THAT(times_against_sound(encode_as(input, name)),
                  Pointwise(DoubleNear(0.0025), before))
          << input << " as " << name;
    }
  }

  void expect_steady(const std::string& input, int frames) const {
    std::vector<double> steady(frames);
    for (int i = 0; i < frames; ++i) steady[i] = i / 25.0;
    EXPECT_THAT(frame_times(encode_as(input, "out.mp4")), Pointwise(DoubleNear(1e-4), steady))
        << input;
  }

  void expect_damage_found(const std::string& name, const std::string& bytes) const {
    const Outcome outcome =
        run_encode(scratch_.write(name, bytes), scratch_ / "out.mp4", "--predictor center");
    EXPECT_EQ(outcome.status, 1) << name;
    EXPECT_THAT(outcome.err, testing::HasSubstr("damaged")) << name;
    EXPECT_FALSE(std::filesystem::remove(scratch_ / "out.mp4"));
  }

  Scratch scratch_;
  std::string both_ = test_card("64x64", 2) + "-f lavfi -i sine=d=0.8:r=48000,adelay=1200 ";
};

TEST_F(Timing, AVariableFrameRateIsKept) {
  expect_in_sync(
      scratch_.ffmpeg("in.mp4", both_ + "-vf select=lt(n\\,5)+not(mod(n\\,7)) -fps_mode vfr"));
}

TEST_F(Timing, AnEditListHidesWhatItHid) {
  const std::string whole = scratch_.ffmpeg("whole.mp4", both_);
  expect_in_sync(scratch_.ffmpeg("in.mp4", "-ss 0.7 -i " + whole + " -c copy"));
}

TEST_F(Timing, LateAndNegativeStartsStayInSync) {
  expect_in_sync(scratch_.ffmpeg("late.ts", both_ + "-output_ts_offset 500"));
  expect_in_sync(
      scratch_.ffmpeg("late-video.mkv", both_ + "-vf setpts=PTS+0.4/TB -fps_mode vfr -c:a ac3"));
  expect_in_sync(scratch_.ffmpeg(
      "early.ts", both_ + "-muxdelay 0 -output_ts_offset -0.5 -avoid_negative_ts 0"));
}

TEST_F(Timing, MissingStampsAreMadeUp) {
  expect_steady(scratch_.ffmpeg("in.h264", test_card()), 10);
  expect_steady(scratch_.ffmpeg("in.avi", test_card() + "-c:v libx264"), 10);
  expect_steady(scratch_.ffmpeg("no-duration.webm", test_card() + "-c:v libvpx -live 1"), 10);
}

TEST_F(Timing, RepeatedStampsLoseNoFrame) {
  expect_steady(scratch_.ffmpeg("in.mkv", test_card() + "-c:v ffv1 -bsf setts=ts=TS-mod(TS\\,80)"),
                10);
}

TEST_F(Timing, JoinedBroadcastsRunOn) {
  const std::string part = read_file(scratch_.ffmpeg("part.ts", both_ + "-c:v libx264"));
  const std::string output = encode_as(scratch_.write("in.ts", part + part), "out.mkv");
  EXPECT_EQ(frame_times(output).size(), 100U);
  EXPECT_NEAR(std::stod(probe(output)["format"]["duration"].get<std::string>()), 4, 0.1);
}

TEST_F(Timing, ALongPauseInABroadcastIsKept) {
  expect_in_sync(scratch_.ffmpeg("in.ts", both_ + "-vf setpts=PTS+gt(N\\,20)*15/TB -fps_mode vfr"));
}

TEST_F(Timing, ASecondVideoKeepsItsTimes) {
  const std::string input =
      scratch_.ffmpeg("in.mkv", test_card() + test_card("64x64") + "-map 0 -map 1");
  const std::string times = "-select_streams v:1 -show_entries packet=pts_time";
  for (const char* name : {"out.mp4", "out.mkv"})
    EXPECT_EQ(probe(encode_as(input, name), times), probe(input, times));
}

TEST_F(Timing, OneOrTwoFramesAreEnough) {
  for (const int frames : {1, 2})
    expect_steady(scratch_.ffmpeg("in.mp4", test_card("64x64", frames * 0.04)), frames);
}

TEST_F(Timing, ACutOffFileFails) {
  for (const auto& [name, flags] : {std::pair{"a.mp4", "-movflags faststart"},
                                    {"b.mp4", ""},
                                    {"c.mkv", ""},
                                    {"d.avi", ""},
                                    {"e.y4m", "-an"},
                                    {"f.flv", "-c:a aac"},
                                    {"g.webm", "-c:v libvpx"}}) {
    const std::string whole = read_file(scratch_.ffmpeg(name, both_ + flags));
    expect_damage_found(name, whole.substr(0, whole.size() * 2 / 3));
  }
}

TEST_F(Timing, DamageInTheMiddleFailsUnlessSalvaged) {
  for (const char* name : {"in.mp4", "in.ts", "in.mkv"}) {
    std::string bytes = read_file(
        scratch_.ffmpeg(name, test_card("320x240", 2) + "-c:v libx264 -preset ultrafast"));
    bytes.replace(bytes.size() / 2, 9000, 9000, '\x55');
    expect_damage_found(name, bytes);
    const Outcome salvaged = run_encode(scratch_ / name, scratch_ / "kept.mp4",
                                        "--salvage --overwrite --predictor center");
    EXPECT_EQ(salvaged.status, 0);
    EXPECT_THAT(salvaged.err, testing::HasSubstr("note: the input is damaged"));
  }
}

}  // namespace
}  // namespace fovea::test
