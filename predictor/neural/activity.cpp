#include "predictor/neural/activity.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "predictor/motion.h"

namespace fovea {
namespace {

constexpr double kVelocityMemory = 0.1;  // Seconds.
constexpr double kLumaMemory = 0.15;
constexpr double kPanMemory = 0.4;
constexpr double kShortestFrame = 1e-3;
constexpr int kCameraFitRounds = 6;
constexpr double kCameraFitTolerance = 0.01;  // Cells.

cv::Mat1f lengths_of(const cv::Mat2f& vectors) {
  cv::Mat1f parts[2];
  cv::split(vectors, parts);
  cv::Mat1f lengths;
  cv::magnitude(parts[0], parts[1], lengths);
  return lengths;
}

cv::Mat1f cell_means(const cv::Mat& image, cv::Size grid) {
  cv::Mat1f means;
  cv::resize(image, means, grid, 0, 0, cv::INTER_AREA);
  return means;
}

cv::Mat1f gradient_size(const cv::Mat1f& luma) {
  cv::Mat1f across;
  cv::Mat1f down;
  cv::Sobel(luma, across, CV_32F, 1, 0, 1, 0.5);
  cv::Sobel(luma, down, CV_32F, 0, 1, 1, 0.5);
  cv::magnitude(across, down, across);
  return across;
}

}  // namespace

cv::Rect content_cells(const Picture& picture) {
  const cv::Size grid = picture.motion.size();
  const auto cell = [&](cv::Point pixel) {
    return cv::Point(cvRound(1.0 * pixel.x * grid.width / picture.rgb.cols),
                     cvRound(1.0 * pixel.y * grid.height / picture.rgb.rows));
  };
  const cv::Rect cells(cell(picture.content.tl()), cell(picture.content.br()));
  return cells.empty() ? cv::Rect({}, grid) : cells;
}

cv::Mat2f camera_motion(const cv::Mat2f& motion, const cv::Rect& content) {
  // Least absolute deviations, by reweighting, so that what moves by itself does not count.
  cv::Matx23d affine;
  for (int round = 0; round < kCameraFitRounds; ++round) {
    cv::Matx33d normal = cv::Matx33d::eye() * 1e-6;
    cv::Matx23d target;
    for (int y = content.y; y < content.br().y; y += 3) {
      for (int x = content.x; x < content.br().x; x += 3) {
        const cv::Vec3d place(x, y, 1);
        const cv::Vec2d seen = motion(y, x);
        const double weight = 1 / (cv::norm(seen - affine * place) + kCameraFitTolerance);
        normal += weight * place * place.t();
        target += weight * seen * place.t();
      }
    }
    affine = target * normal.inv(cv::DECOMP_CHOLESKY);
  }
  cv::Mat2f camera(motion.size());
  for (int y = 0; y < camera.rows; ++y) {
    for (int x = 0; x < camera.cols; ++x) camera(y, x) = affine * cv::Vec3d(x, y, 1);
  }
  return camera;
}

double running_weight(double elapsed, double memory) {
  return 1 - std::exp(-elapsed / memory);
}

Activity ActivityMeter::measure(const Picture& picture) {
  const cv::Size grid = picture.motion.size();
  const cv::Mat1f luma = cell_means(cv::Mat1f(picture.luma), grid * 2);

  if (picture.cut || luma_.empty()) {
    own_velocity_ = cv::Mat2f(grid, cv::Vec2f());
    screen_velocity_ = own_velocity_.clone();
    luma_ = luma;
    pan_ = {};
  } else {
    const double elapsed = std::max(picture.time - time_, kShortestFrame);
    const double to_speed = 1 / (elapsed * std::min(grid.width, grid.height));
    const cv::Mat2f camera = camera_motion(picture.motion, content_cells(picture));
    const double weight = running_weight(elapsed, kVelocityMemory);
    cv::addWeighted(follow_motion(own_velocity_, picture.motion), 1 - weight,
                    picture.motion - camera, weight * to_speed, 0, own_velocity_);
    cv::addWeighted(screen_velocity_, 1 - weight, picture.motion, weight * to_speed, 0,
                    screen_velocity_);
    const cv::Vec2f pan = camera(grid.height / 2, grid.width / 2) * to_speed;
    pan_ += (pan - pan_) * running_weight(elapsed, kPanMemory);

    cv::Mat2f fine_camera;
    cv::resize(camera * 2, fine_camera, luma.size());
    luma_ = follow_motion(luma_, fine_camera);
    cv::accumulateWeighted(luma, luma_, running_weight(elapsed, kLumaMemory));
  }
  time_ = picture.time;
  return {.own_speed = lengths_of(own_velocity_),
          .screen_speed = lengths_of(screen_velocity_),
          .disturbance = cell_means(cv::abs(luma - luma_), grid),
          .edges = cell_means(gradient_size(luma), grid),
          .pan = pan_};
}

}  // namespace fovea
