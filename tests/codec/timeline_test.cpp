#include "codec/input/timeline.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <set>

namespace fovea::test {
namespace {

using testing::ElementsAre;

std::vector<std::int64_t> placed(const std::vector<Timeline::Stamp>& stamps) {
  Timeline timeline(100);
  std::vector<std::int64_t> times;
  for (std::size_t i = 0; i < stamps.size(); ++i) {
    times.push_back(
        timeline.place(stamps[i], i + 1 < stamps.size() ? stamps[i + 1] : std::nullopt));
  }
  return times;
}

TEST(Timeline, MendsStampsWithoutMovingTheSoundOnes) {
  EXPECT_THAT(placed({{}, {}, {}}), ElementsAre(0, 100, 200));
  EXPECT_THAT(placed({0, {}, 200}), ElementsAre(0, 100, 200));
  EXPECT_THAT(placed({0, 0, 100, 200}), ElementsAre(0, 50, 100, 200));
  EXPECT_THAT(placed({7, 7, 7}), ElementsAre(7, 107, 207));
  EXPECT_THAT(placed({0, 90'000, 200, 300}), ElementsAre(0, 100, 200, 300));
}

TEST(Timeline, CatchesUpAfterARunOfRepeats) {
  EXPECT_EQ(placed({0, 0, 0, 0, 100, 200, 300, 400, 500, 600, 700}).back(), 700);
}

RC_GTEST_PROP(Timeline, IncreasingStampsPassUnchanged, (const std::set<std::int32_t>& stamps)) {
  RC_ASSERT(placed({stamps.begin(), stamps.end()}) ==
            std::vector<std::int64_t>(stamps.begin(), stamps.end()));
}

RC_GTEST_PROP(Timeline, AnyStampsComeOutIncreasing, (const std::vector<std::int8_t>& numbers)) {
  std::vector<Timeline::Stamp> stamps(numbers.begin(), numbers.end());
  for (Timeline::Stamp& stamp : stamps) {
    if (*stamp % 5 == 0) stamp.reset();
  }
  const std::vector<std::int64_t> times = placed(stamps);
  RC_ASSERT(std::ranges::adjacent_find(times, std::greater_equal()) == times.end());
}

}  // namespace
}  // namespace fovea::test
