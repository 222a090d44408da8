#pragma once

#include <opencv2/core.hpp>

#include "fovea/shared/picture.h"

namespace fovea {

/// What moves and changes in one frame, on the grid of Picture::motion. Speeds are in short sides
/// of the picture per second, and grey levels run to 255.
struct Activity {
  cv::Mat1f own_speed;     ///< With the camera's motion taken out.
  cv::Mat1f screen_speed;  ///< As displayed: low on whatever the camera follows.
  cv::Mat1f disturbance;   ///< Grey levels by which the frame differs from its recent past.
  cv::Mat1f edges;         ///< Mean gradient, in grey levels per half cell.
  cv::Vec2f pan;           ///< The way the camera turns.
};

/// The cells of a grid over the whole picture that its content covers. Never empty.
cv::Rect content_cells(const Picture& picture);

/// The affine motion that most of the cells inside `content` agree on, for every cell.
cv::Mat2f camera_motion(const cv::Mat2f& motion, const cv::Rect& content);

/// The weight of the newest value in a running mean that forgets in `memory` seconds.
double running_weight(double elapsed, double memory);

/// Measures each picture of a stream against those before it in its shot.
class ActivityMeter {
 public:
  Activity measure(const Picture& picture);

 private:
  double time_ = 0;
  // Running means. Velocities are averaged as vectors, so that the flow's noise cancels.
  cv::Mat2f own_velocity_;
  cv::Mat2f screen_velocity_;
  cv::Mat1f luma_;
  cv::Vec2f pan_;
};

}  // namespace fovea
