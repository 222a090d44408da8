#include "tools/analysis/calibration.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <opencv2/imgproc.hpp>

#include "fovea/shared/gaze_map.h"
#include "tools/statistics.h"

namespace fovea {
namespace {

constexpr int kDarkestDotLevel = 48;
constexpr double kOffsetStep = 0.002;  // Seconds.
// The thesis asks for 20 frames at 25 a second within 70 pixels at 30 to the degree.
constexpr double kLeastPursuitSeconds = 20.0 / 25;
constexpr double kPursuitDegrees = 70.0 / 30;

FrameGaze gaze_at_offset(const GazeRecording& recording, const FrameTime& frame, double offset) {
  const std::int64_t frames = frame.duration > 0 ? std::llround(offset / frame.duration) : 0;
  return recording.at({frame.index + frames, frame.time + offset, frame.duration});
}

std::optional<GazePoint> calibrated_point(const GazeRecording& recording, const FrameTime& frame,
                                          const ViewerCalibration& viewer) {
  const FrameGaze gaze = gaze_at_offset(recording, frame, viewer.offset);
  const auto found = std::ranges::find(gaze, viewer.viewer, &GazePoint::viewer);
  return found == gaze.end() ? std::nullopt : std::optional(*found);
}

/// In picture heights.
double distance_to_dot(const GazePoint& point, const DotFrame& frame, double aspect) {
  return std::hypot((point.x - frame.dot.x) * aspect, point.y - frame.dot.y);
}

/// By viewer. One sample stands for a run of offsets, and the middle of that run is taken.
std::map<int, double> closest_offsets(const GazeRecording& recording, const DotFrame& frame,
                                      double aspect, double search) {
  struct Closest {
    double distance = HUGE_VAL;
    int first_step = 0;
    int last_step = 0;
  };
  std::map<int, Closest> by_viewer;
  const int steps = cvRound(search / kOffsetStep);
  for (int step = -steps; step <= steps; ++step) {
    for (const GazePoint& point : gaze_at_offset(recording, frame, step * kOffsetStep)) {
      Closest& closest = by_viewer[point.viewer];
      const double distance = distance_to_dot(point, frame, aspect);
      if (distance < closest.distance) closest = {distance, step, step};
      if (distance == closest.distance && step == closest.last_step + 1) closest.last_step = step;
    }
  }
  std::map<int, double> offsets;
  for (const auto& [viewer, closest] : by_viewer) {
    offsets[viewer] = (closest.first_step + closest.last_step) * kOffsetStep / 2;
  }
  return offsets;
}

double longest_pursuit(const GazeRecording& recording, std::span<const DotFrame> dots,
                       const ViewerCalibration& viewer, double aspect, double near) {
  double longest = 0;
  double run = 0;
  std::int64_t next_index = 0;
  for (const DotFrame& frame : dots) {
    if (frame.index != next_index) run = 0;
    next_index = frame.index + 1;
    const std::optional<GazePoint> point = calibrated_point(recording, frame, viewer);
    run = point && distance_to_dot(*point, frame, aspect) < near ? run + frame.duration : 0;
    longest = std::max(longest, run);
  }
  return longest;
}

}  // namespace

std::optional<cv::Point2d> find_red_dot(const cv::Mat3b& rgb) {
  cv::Mat1b dark;
  cv::inRange(rgb, cv::Scalar::all(0), cv::Scalar::all(kDarkestDotLevel - 1), dark);
  const cv::Mat lit = dark == 0;
  const cv::Rect bounds = cv::boundingRect(lit);
  const int largest = std::min(rgb.rows, rgb.cols) / 4;
  if (bounds.empty() || std::max(bounds.width, bounds.height) > largest) return std::nullopt;
  const cv::Scalar color = cv::mean(rgb, lit);
  if (color[0] < 2 * std::max(color[1], color[2])) return std::nullopt;
  const cv::Moments moments = cv::moments(lit, true);
  return cv::Point2d((moments.m10 / moments.m00 + 0.5) / rgb.cols,
                     (moments.m01 / moments.m00 + 0.5) / rgb.rows);
}

std::vector<ViewerCalibration> calibrate(const GazeRecording& recording,
                                         std::span<const DotFrame> dots, double aspect,
                                         const CalibrationSettings& settings) {
  std::map<int, std::vector<double>> offsets;
  for (const DotFrame& frame : dots) {
    for (const auto& [viewer, offset] :
         closest_offsets(recording, frame, aspect, settings.search)) {
      offsets[viewer].push_back(offset);
    }
  }
  const double near = degrees_to_heights(kPursuitDegrees, settings.viewing_distance);
  std::vector<ViewerCalibration> viewers;
  for (const int number : recording.viewers()) {
    ViewerCalibration viewer{number, median(offsets[number])};
    if (!std::isnan(viewer.offset)) {
      viewer.longest_pursuit = longest_pursuit(recording, dots, viewer, aspect, near);
    }
    viewer.accepted = viewer.longest_pursuit > kLeastPursuitSeconds - 1e-6;
    viewers.push_back(viewer);
  }
  return viewers;
}

std::string calibrated_gaze_csv(const GazeRecording& recording,
                                std::span<const ViewerCalibration> viewers,
                                std::span<const FrameTime> frames, const VideoFormat& format) {
  // Rounding down keeps a point at the far edge on the picture.
  const auto pixels = [](double share, int length) {
    return std::floor(share * length * 100) / 100;
  };
  std::string csv = "viewer,frame,x,y\n";
  for (const ViewerCalibration& viewer : viewers) {
    if (!viewer.accepted) continue;
    for (const FrameTime& frame : frames) {
      if (const std::optional<GazePoint> point = calibrated_point(recording, frame, viewer)) {
        csv += fmt::format("{},{},{:.2f},{:.2f}\n", viewer.viewer, frame.index,
                           pixels(point->x, format.width), pixels(point->y, format.height));
      }
    }
  }
  return csv;
}

}  // namespace fovea
