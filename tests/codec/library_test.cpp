// The public API, and the shared library as the examples use it.

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <opencv2/core.hpp>
#include <sstream>

#include "codec/api_errors.h"
#include "codec/offset_stage.h"
#include "codec/picture_maker.h"
#include "fovea/encode.h"
#include "fovea/foveator.h"
#include "tests/support/support.h"

namespace fovea {
namespace {

using testing::HasSubstr;

std::string library_clip(const test::Scratch& scratch,
                         const std::string& pixel_format = "yuv420p") {
  return scratch.ffmpeg(
      pixel_format + ".mkv",
      "-f lavfi -i testsrc2=s=200x120:r=25:d=0.4 -c:v ffv1 -pix_fmt " + pixel_format);
}

FrameView view_of_frame(const Frame& frame) {
  FrameView view{.duration = frame.duration};
  for (int i = 0; i < frame.plane_count(); ++i) {
    view.planes[i] = frame.av->data[i];
    view.strides[i] = frame.av->linesize[i];
  }
  return view;
}

std::vector<Foveation> foveate_file(const std::string& clip, const FrameFormat& format,
                                    const FoveatorSettings& settings = {}) {
  Foveator foveator(format, settings);
  std::vector<Foveation> results;
  VideoReader reader(clip);
  while (const std::optional<Frame> frame = reader.next()) {
    std::ranges::move(foveator.push(view_of_frame(*frame)), std::back_inserter(results));
  }
  std::ranges::move(foveator.finish(), std::back_inserter(results));
  return results;
}

/// As the encoder's pipeline gets them, from a reader's own frames.
std::vector<Allocation> allocate_file(const std::string& clip) {
  OffsetStage stage(VideoReader(clip).format(), {{200, 120}, 16, {13, 8}}, {}, 1, false);
  std::vector<Allocation> allocations;
  play_pictures(clip, stage.picture_side(), [&](const Picture& picture) {
    std::ranges::move(stage.push(picture), std::back_inserter(allocations));
  });
  std::ranges::move(stage.finish(), std::back_inserter(allocations));
  return allocations;
}

TEST(Library, GivesTheSameBytesAsTheCommandLine) {
  const test::Scratch scratch;
  const std::string clip = library_clip(scratch);
  const test::Outcome example = test::run({FOVEA_ENCODE_EXAMPLE, clip, scratch / "library.mp4"});
  ASSERT_EQ(example.status, 0) << example.err;
  const test::Outcome program = test::run_fovea(
      {"encode", clip, "-o", scratch / "program.mp4", "--crf", "26", "--preset", "fast"});
  ASSERT_EQ(program.status, 0) << program.err;
  EXPECT_TRUE(test::read_file(scratch / "library.mp4") == test::read_file(scratch / "program.mp4"));
}

TEST(Library, ItsErrorsCanBeCaughtOutsideIt) {
  const test::Scratch scratch;
  const test::Outcome example =
      test::run({FOVEA_ENCODE_EXAMPLE, scratch / "missing.mp4", scratch / "out.mp4"});
  EXPECT_EQ(example.status, 1);
  EXPECT_THAT(example.err, HasSubstr("missing.mp4"));
}

TEST(Library, ExportsOnlyThePublicApi) {
  const test::Outcome symbols = test::run(
      {"nm", "--dynamic", "--defined-only", "--demangle", "--just-symbols", FOVEA_LIBRARY});
  std::istringstream lines(symbols.out);
  int count = 0;
  for (std::string line; std::getline(lines, line); ++count) {
    EXPECT_THAT(line,
                testing::ContainsRegex("^(fovea::encode\\(|fovea::Foveator::[^S]|typeinfo )"));
  }
  EXPECT_GT(count, 0) << symbols.err;
}

TEST(Library, TurnsAnotherLibrarysExceptionIntoOneLine) {
  const std::string message = test::error_of([] {
    try {
      cv::Mat1f(2, 2).row(5).release();
    } catch (...) {
      rethrow_as_error();
    }
  });
  EXPECT_THAT(message, testing::AllOf(HasSubstr("OpenCV"), testing::Not(HasSubstr("\n"))));
}

TEST(Library, LetsTheCallbacksOwnExceptionThrough) {
  const test::Scratch scratch;
  const std::string clip = library_clip(scratch);
  const auto stop = [](const Progress& progress) {
    if (progress.frames > 2) throw std::length_error("enough");
  };
  EXPECT_THROW(encode(clip, scratch / "out.mp4", {}, stop), std::length_error);
  EXPECT_THAT(scratch.names(), testing::ElementsAre("yuv420p.mkv"));
}

TEST(Foveator, GivesTheOffsetsThatTheEncoderGets) {
  const test::Scratch scratch;
  const std::string clip = library_clip(scratch);
  const std::vector<Foveation> results = foveate_file(clip, {.width = 200, .height = 120});
  const std::vector<Allocation> expected = allocate_file(clip);
  ASSERT_EQ(results.size(), 10U);
  for (std::size_t i = 0; i < results.size(); ++i) {
    const ValueGrid& offsets = results[i].qp_offsets;
    const std::vector<float>& gaze = results[i].gaze.values;
    EXPECT_EQ(results[i].frame, static_cast<std::int64_t>(i));
    EXPECT_EQ(cv::Size(offsets.columns, offsets.rows), cv::Size(13, 8));
    EXPECT_THAT(offsets.values,
                testing::Pointwise(testing::FloatNear(1e-3),
                                   std::vector<float>(expected.at(i).offsets.reshape(1, 1))));
    EXPECT_NEAR(std::accumulate(gaze.begin(), gaze.end(), 0.0) / gaze.size(), 1, 1e-3);
  }
}

TEST(Foveator, SeesTheSamePictureInOtherDepthsAndChromaFormats) {
  const test::Scratch scratch;
  const FrameFormat deep{200, 120, 25, FrameFormat::Chroma::k422, 10};
  const auto usual = foveate_file(library_clip(scratch), {.width = 200, .height = 120});
  const auto other = foveate_file(library_clip(scratch, "yuv422p10le"), deep);
  ASSERT_EQ(other.size(), usual.size());
  EXPECT_THAT(other.back().qp_offsets.values,
              testing::Pointwise(testing::FloatNear(1), usual.back().qp_offsets.values));
}

TEST(Foveator, FollowsRecordedGazeByTheFramesDurations) {
  const test::Scratch scratch;
  std::string rows = "time_ms,x,y\n";
  for (int ms = 0; ms < 6000; ms += 20)
    rows += std::to_string(ms) + (ms < 1000 ? ",32,32\n" : ",96,32\n");
  Foveator foveator(
      {128, 64, 25, FrameFormat::Chroma::kNone},
      {.predictor = {.gaze = {scratch.write("gaze.csv", rows)}}, .block_size = 64, .causal = true});
  const cv::Mat1b grey(64, 128, 100);
  std::vector<float> left_minus_right;
  for (int i = 0; i < 10; ++i) {
    const std::vector<Foveation> ready = foveator.push({{grey.data}, {128}, 0.5});
    ASSERT_EQ(ready.size(), 1U) << "a causal stream has no delay";
    left_minus_right.push_back(ready[0].qp_offsets.values.at(0) - ready[0].qp_offsets.values.at(1));
  }
  EXPECT_LT(left_minus_right.front(), 0);
  EXPECT_GT(left_minus_right.back(), 0);
  EXPECT_TRUE(foveator.finish().empty());
}

TEST(Foveator, RefusesWhatItCannotRead) {
  EXPECT_THROW(Foveator({.width = 0, .height = 64}), UsageError);
  EXPECT_THROW(Foveator({.width = 64, .height = 64, .bit_depth = 9}), UsageError);
  EXPECT_THROW(Foveator({.width = 64, .height = 64}, {.block_size = 0}), UsageError);
  EXPECT_THROW(Foveator({.width = 64, .height = 64}, {.predictor = {"nobody"}}), UsageError);

  Foveator foveator({.width = 64, .height = 64});
  const cv::Mat1b grey(64, 64, 100);
  const FrameView whole{{grey.data, grey.data, grey.data}, {64, 32, 32}};
  EXPECT_THROW(foveator.push({{grey.data}, whole.strides}), UsageError);
  EXPECT_THROW(foveator.push({whole.planes, {64, 31, 32}}), UsageError);
  EXPECT_THROW(foveator.push({whole.planes, whole.strides, -1}), UsageError);
  const std::size_t at_once = foveator.push(whole).size();
  EXPECT_EQ(at_once + foveator.finish().size(), 1U);
  EXPECT_THROW(foveator.push(whole), UsageError);
}

}  // namespace
}  // namespace fovea
