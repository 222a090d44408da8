#include "predictor/neural/cues.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace fovea {
namespace {

// Each is the amount below which differences stop mattering.
constexpr double kFaintDensity = 0.01;  // Of the mean.
constexpr double kFaintSpeed = 0.02;    // Short sides per second.
constexpr double kFaintLevel = 2;       // Grey levels.

constexpr double kSurroundSigma = 2.5;  // Cells.
constexpr double kNearbySigma = 1.5;
constexpr double kFreshSeconds = 0.6;
constexpr double kBriskPan = 0.15;  // Short sides per second.

cv::Mat1f shifted_log(const cv::Mat1f& values, double shift) {
  cv::Mat1f logs;
  cv::log(values + shift, logs);
  return logs;
}

cv::Mat1f density_cue(const cv::Mat1f& density) {
  return shifted_log(with_unit_mean(density), kFaintDensity) * 0.5 + 0.5;
}

cv::Mat1f amount_cue(const cv::Mat1f& amount, double faint) {
  return shifted_log(amount, faint) - (std::log(faint) + 0.7);
}

cv::Mat1f blurred_cells(const cv::Mat1f& values, double sigma) {
  cv::Mat1f blurred;
  cv::GaussianBlur(values, blurred, {}, sigma, sigma, cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
  return blurred;
}

GazeMap interpolated_density(const Moment& moment) {
  const double span = moment.future.time - moment.past.time;
  const double share = span > 0 ? (moment.frame.time - moment.past.time) / span : 0;
  return with_unit_mean(moment.past.nearest(moment.content) * (1 - share) +
                        moment.future.nearest(moment.content) * share);
}

void put_position_cues(const Moment& moment, cv::Mat1f& cues) {
  const cv::Size size = moment.content.size();
  const cv::Vec2f pan = moment.activity.pan / (cv::norm(moment.activity.pan) + kBriskPan);
  for (int row = 0, cell = 0; row < size.height; ++row) {
    for (int column = 0; column < size.width; ++column, ++cell) {
      const float x = (2.0F * column + 1) / size.width - 1;
      const float y = (2.0F * row + 1) / size.height - 1;
      cues(kCueAcross, cell) = 3 * x * x - 1;
      cues(kCueDown, cell) = 3 * y * y - 1;
      cues(kCueRow, cell) = y;
      cues(kCuePan, cell) = 2 * pan.dot({x, y});
    }
  }
}

}  // namespace

cv::Mat1f gather_cues(const Moment& moment) {
  const cv::Rect& content = moment.content;
  const Activity& activity = moment.activity;
  cv::Mat1f cues(kCueCount, content.area());
  const auto put = [&](Cue cue, const cv::Mat1f& values) {
    values.copyTo(cues.row(cue).reshape(1, content.height));
  };

  const GazeMap density = interpolated_density(moment);
  const cv::Mat1f network = density_cue(density);
  put(kCueNetwork, network);
  put(kCueSurround, density_cue(blurred_cells(density, kSurroundSigma)));
  put(kCuePast, density_cue(moment.past.average(content)));
  put(kCueFuture, density_cue(moment.future.average(content)));
  cues.row(kCueFocus) = 2 * density.dot(network) / content.area() - 2;

  const cv::Mat1f lasting_speed = (moment.past.speed(content) + moment.future.speed(content)) / 2;
  put(kCueSpeed, amount_cue(activity.own_speed(content), kFaintSpeed));
  put(kCuePastSpeed, amount_cue(moment.past.speed(content), kFaintSpeed));
  put(kCueFutureSpeed, amount_cue(moment.future.speed(content), kFaintSpeed));
  put(kCueScreenSpeed, amount_cue(activity.screen_speed(content), kFaintSpeed));
  const double usual_speed = cv::mean(lasting_speed)[0] + kFaintSpeed / 4;
  put(kCueRelativeSpeed, 2 * amount_cue(blurred_cells(lasting_speed, kNearbySigma), usual_speed));
  cues.row(kCueRivalSpeed) =
      std::log1p(density.dot(lasting_speed) / content.area() / kFaintSpeed) - 1;

  put(kCueDisturbance,
      amount_cue(blurred_cells(activity.disturbance(content), kNearbySigma), kFaintLevel));
  put(kCueEdges, amount_cue(activity.edges(content), kFaintLevel) - 0.5);
  cues.row(kCueFreshShot) = 2 * std::exp(-moment.shot_age / kFreshSeconds);
  put_position_cues(moment, cues);
  return cues;
}

}  // namespace fovea
