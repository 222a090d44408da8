#include "codec/pipeline.h"

#include <gmock/gmock.h>

#include "codec/job/source.h"
#include "codec/thread_budget.h"
#include "predictor/catalog.h"
#include "tests/support/video.h"

namespace fovea::test {
namespace {

/// Those of every frame in the span, one below the other.
QpOffsets offsets_of(const std::string& video, const EncodeSettings& settings, TimeSpan span = {}) {
  Source source(video, reader_options_for(settings));
  QpOffsets all;
  run_pipeline(source.reader, source.track, settings, {{128, 96}, 16, {8, 6}}, span, true,
               [&](const Frame& /*frame*/, const QpOffsets& offsets) { all.push_back(offsets); });
  use_threads(0);
  return all;
}

TEST(Pipeline, OffsetsDoNotDependOnTheNumberOfThreads) {
  const Scratch scratch;
  const std::string video = scratch.ffmpeg("in.y4m", "-f lavfi -i testsrc2=s=128x96:r=10:d=2.3");
  for (const std::string& name : predictor_names()) {
    if (name == "none") continue;
    const QpOffsets alone = offsets_of(video, {.predictor = {.name = name}, .threads = 1});
    ASSERT_EQ(alone.rows, 23 * 6);
    EXPECT_EQ(cv::norm(alone, offsets_of(video, {.predictor = {.name = name}, .threads = 24})), 0)
        << name;
  }
}

TEST(Pipeline, ASpanInTheMiddleOfAShotGetsTheOffsetsOfAnUnbrokenRun) {
  const Scratch scratch;
  const std::string video = scratch.ffmpeg("in.y4m", "-f lavfi -i testsrc2=s=128x96:r=5:d=11");
  const QpOffsets unbroken = offsets_of(video, {}).rowRange(36 * 6, 40 * 6);
  EXPECT_GT(cv::norm(unbroken, cv::NORM_INF), 2);
  EXPECT_LT(cv::norm(offsets_of(video, {}, {7.1, 7.9}), unbroken, cv::NORM_INF), 0.1);
}

}  // namespace
}  // namespace fovea::test
