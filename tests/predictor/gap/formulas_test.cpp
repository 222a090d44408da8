// A plain, slow reading of the gap structure model, and the fast code checked against it.
#include <gtest/gtest.h>

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "predictor/gap/fisher.h"
#include "predictor/gap/gap_predictor.h"
#include "predictor/gap/nmf.h"

namespace fovea::gap {
namespace {

cv::Mat1f random_rows(int rows, int columns, cv::RNG& random) {
  cv::Mat1f values(rows, columns);
  random.fill(values, cv::RNG::UNIFORM, 0, 1);
  return values;
}

double saliency_or_zero(const cv::Mat1f& map, cv::Point at) {
  return at.inside({{}, map.size()}) ? map(at) : 0;
}

cv::Vec2d plain_axis(const Slices& slices, cv::Point cell, int radius) {
  double total = 0;
  cv::Vec2d mean;
  cv::Matx22d squares;
  for (int y = -radius; y <= radius; ++y) {
    for (int x = -radius; x <= radius; ++x) {
      const cv::Point at = cell + cv::Point(x, y);
      for (int t = 1; t < kSlices; ++t) {
        const double change =
            std::abs(saliency_or_zero(slices[t], at) - saliency_or_zero(slices[t - 1], at));
        total += change;
        mean += change * cv::Vec2d(x, y);
        squares += change * cv::Matx22d(x * x, x * y, x * y, y * y);
      }
    }
  }
  cv::Mat1d values;
  cv::Mat1d vectors;
  cv::eigen(squares * (1 / total) - mean * mean.t() * (1 / total / total), values, vectors);
  return {vectors(0, 0), vectors(0, 1)};
}

/// One cell of the neighbourhood after it is resized to 11 x 11.
double plain_resized(const cv::Mat1f& map, cv::Point cell, int radius, cv::Point offset) {
  if (radius == 5) return saliency_or_zero(map, cell + offset);
  const cv::Point middle = cell + cv::Point(cvRound(offset.x * 2.8), cvRound(offset.y * 2.8));
  double sum = 0;
  for (int i = 0; i < 9; ++i)
    sum += saliency_or_zero(map, middle + cv::Point(i % 3 - 1, i / 3 - 1));
  return sum / 9;
}

cv::Mat1d plain_pattern(const Slices& slices, cv::Point cell, int radius) {
  const cv::Vec2d axis = plain_axis(slices, cell, radius);
  cv::Mat1d pattern(kPatchSide, kSlices, 0.0);
  double drift = 0;
  for (int place = -5; place <= 5; ++place) {
    for (int t = 0; t < kSlices; ++t) {
      for (int i = 0; i < 11 * 11; ++i) {
        const cv::Point offset(i % 11 - 5, i / 11 - 5);
        const double share = 1 - std::abs(offset.x * axis[0] + offset.y * axis[1] - place);
        if (share <= 0) continue;
        pattern(place + 5, t) += share * plain_resized(slices[t], cell, radius, offset);
      }
      drift += place * (t - 5) * pattern(place + 5, t);
    }
  }
  if (drift < 0) cv::flip(pattern, pattern, 0);
  return pattern.reshape(1, 1);
}

cv::Mat1d plain_activations(const cv::Mat1d& pattern, const cv::Mat1d& codebook) {
  cv::Mat1d found(1, codebook.rows, 1.0);
  for (int update = 0; update < kActivationUpdates; ++update) {
    const cv::Mat1d rebuilt = found * codebook;
    for (int i = 0; i < codebook.rows; ++i) {
      found(i) *= codebook.row(i).dot(pattern) / codebook.row(i).dot(rebuilt);
    }
  }
  return found;
}

TEST(GapFormulas, TheDegreeOfGazeIsThePlainOne) {
  cv::RNG random(1);
  Slices slices;
  for (cv::Mat1f& slice : slices) cv::resize(random_rows(6, 8, random), slice, {40, 34});
  const GapModel model{
      .weights = cv::Mat1f(random_rows(1, 8, random) - 0.5),
      .codebooks = {random_rows(3, kPatternSize, random), random_rows(5, kPatternSize, random)}};
  const cv::Mat1f degree = gaze_degree(slices, model);
  for (const cv::Point cell : {cv::Point(0, 0), {39, 33}, {20, 17}, {3, 30}, {31, 8}, {12, 12}}) {
    cv::Mat1d found;
    cv::hconcat(plain_activations(plain_pattern(slices, cell, 5), model.codebooks[0]),
                plain_activations(plain_pattern(slices, cell, 15), model.codebooks[1]), found);
    EXPECT_NEAR(degree(cell), found.dot(cv::Mat1d(model.weights)), 1e-3) << cell;
  }
}

TEST(GapFormulas, MotionInAnyDirectionDriftsForward) {
  for (const cv::Point step : {cv::Point(1, 0), {-1, 0}, {0, 1}, {0, -1}}) {
    Slices slices;
    for (int t = 0; t < kSlices; ++t) {
      slices[t] = cv::Mat1f(21, 21, 0.0F);
      slices[t](cv::Point(10, 10) + step * (t - 5)) = 1;
    }
    cv::Mat1f pattern(kPatchSide, kSlices);
    GapStructures(slices, 5).pattern({10, 10}, pattern[0]);
    EXPECT_LT(cv::norm(pattern, cv::Mat1f::eye(kPatchSide, kSlices)), 1e-4) << step;
  }
}

TEST(GapFormulas, AWindowReachesAsFarAtAnyFrameRate) {
  for (const int fps : {25, 50, 100}) {
    WindowStream stream;
    for (int i = 0; i < 2 * fps; ++i) stream.push(1.0 * i / fps, cv::Mat1f(1, 1, 1.0F * i / fps));
    int checked = 0;
    while (const std::optional<Window> window = stream.pop(true)) {
      const float now = window->saliency(0);
      if (now < 0.5) continue;
      EXPECT_NEAR(window->slices.front()(0), now - 0.4, 1e-4);
      EXPECT_NEAR(window->slices.back()(0), now + 0.4, 1e-4);
      ++checked;
    }
    EXPECT_GE(checked, 12);
  }
}

TEST(GapFormulas, TheCodebookRebuildsMixturesOfParts) {
  cv::RNG random(2);
  cv::Mat1f parts(3, 12, 0.0F);
  for (int i = 0; i < parts.cols; ++i) parts(i / 4, i) = 1;
  const cv::Mat1f patterns = random_rows(300, 3, random) * parts;
  const cv::Mat1f codebook = learn_codebook(patterns, 3, random);
  EXPECT_TRUE(cv::checkRange(codebook, true, nullptr, 0, 1));
  EXPECT_LT(cv::norm(activations(patterns, codebook) * codebook, patterns),
            0.03 * cv::norm(patterns));
}

TEST(GapFormulas, FishersDiscriminantIsThePlainOne) {
  cv::RNG random(3);
  const std::array<cv::Mat1f, 2> sides = {cv::Mat1f(2 * random_rows(50, 4, random)),
                                          random_rows(70, 4, random)};
  std::array<cv::Mat, 2> means;
  std::array<cv::Mat, 2> covariances;
  for (int i = 0; i < 2; ++i) {
    cv::calcCovarMatrix(sides[i], covariances[i], means[i],
                        cv::COVAR_NORMAL | cv::COVAR_ROWS | cv::COVAR_SCALE);
  }
  const cv::Mat within = (covariances[0] + covariances[1]) / 2;
  const cv::Mat1d expected = (means[0] - means[1]) * within.inv();
  EXPECT_LT(cv::norm(cv::Mat1d(fisher_discriminant(sides[0], sides[1], 0)), expected), 1e-3);
  EXPECT_DOUBLE_EQ(roc_area({1, 3}, {0, 1}), 3.5 / 4);
}

}  // namespace
}  // namespace fovea::gap
