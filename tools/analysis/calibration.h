#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "predictor/gaze/recording.h"

// Calibration in time from a moving dot (Johannesson 2005, 2.3).
namespace fovea {

/// The middle of a small red dot on a picture that is otherwise black, as shares of its size.
std::optional<cv::Point2d> find_red_dot(const cv::Mat3b& rgb);

struct DotFrame : FrameTime {
  cv::Point2d dot;
};

struct CalibrationSettings {
  double search = 1;  ///< Offsets are tried up to this many seconds each way.
  double viewing_distance = kDefaultViewingDistance;
};

struct ViewerCalibration {
  int viewer = 0;
  /// In seconds: a frame's gaze stands this much later in the recording. NaN without any gaze.
  double offset = 0;
  double longest_pursuit = 0;  ///< Seconds on end with gaze near the dot, at that offset.
  bool accepted = false;
};

/// For each viewer, the median of the offsets that bring gaze closest to the dot on each frame.
std::vector<ViewerCalibration> calibrate(const GazeRecording& recording,
                                         std::span<const DotFrame> dots, double aspect,
                                         const CalibrationSettings& settings);

/// A gaze file of the accepted viewers on those frames, each moved by its offset.
std::string calibrated_gaze_csv(const GazeRecording& recording,
                                std::span<const ViewerCalibration> viewers,
                                std::span<const FrameTime> frames, const VideoFormat& format);

}  // namespace fovea
