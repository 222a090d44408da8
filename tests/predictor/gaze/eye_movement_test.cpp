#include "predictor/gaze/eye_movement.h"

#include <gtest/gtest.h>

#include "fovea/error.h"
#include "fovea/shared/gaze_map.h"

namespace fovea {
namespace {

TEST(EyeSpeed, IsTheSameForASlowTrackerOnFastVideo) {
  const float degree = degrees_to_heights(1) / 2;  // As a share of a picture twice as wide as high.
  EyeSpeedMeter meter({.aspect = 2});
  for (int frame = 0; frame < 10; ++frame) {
    const int reading = frame / 2;
    const auto speeds = meter.push({frame, frame / 60.0}, {{7, reading * degree, 0.5F}});
    EXPECT_NEAR(speeds[0].value_or(-1), frame < 2 ? -1 : 30, 1e-3);
  }
  EXPECT_TRUE(meter.looks_like_samples());
}

TEST(EyeSpeed, NeedsTheSameViewerJustBefore) {
  EyeSpeedMeter meter({});
  meter.push({0, 0}, {{2, 0.1F, 0.1F}});
  const auto speeds = meter.push({1, 0.04}, {{1, 0.9F, 0.9F}, {2, 0.1F, 0.1F}});
  EXPECT_FALSE(speeds[0]);
  EXPECT_EQ(speeds[1], 0);
  EXPECT_FALSE(meter.looks_like_samples());
}

TEST(EyeMovementTypes, AreTheQuartiles) {
  const EyeMovementTypes types({8, 1, 7, 2, 6, 3, 5, 4});
  for (int speed = 1; speed <= 8; ++speed) EXPECT_EQ(types.type_of(speed), (speed - 1) / 2);
  EXPECT_THROW(EyeMovementTypes(std::vector<float>()), Error);
}

}  // namespace
}  // namespace fovea
