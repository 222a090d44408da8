#pragma once

#include <cstdint>
#include <opencv2/core.hpp>

namespace fovea {

/// A video as it is displayed: upright.
struct VideoFormat {
  int width = 0;  ///< In stored pixels, after rotation. Recorded gaze counts in these.
  int height = 0;
  double aspect = 1;        ///< Displayed width over height.
  double fps = 25;          ///< Nominal; each frame carries its own time.
  double duration = 0;      ///< In seconds, as the container states it; 0 if it does not.
  std::int64_t frames = 0;  ///< Likewise: an estimate, or 0.
};

/// Where a frame stands in its video.
struct FrameTime {
  std::int64_t index = 0;  ///< Counts decoded frames from 0, in display order.
  double time = 0;         ///< Seconds since the first frame; strictly increasing.
  double duration = 0;     ///< Seconds on screen.
};

/// A small copy of one frame, upright and with square pixels, and what is known of its scene.
/// The matrices are never written again, so a copy of a Picture may be kept.
struct Picture : FrameTime {
  cv::Mat3b rgb;     ///< Full range, in standard dynamic range.
  cv::Mat1b luma;    ///< Full range, with 4x4 pixels to a cell of `motion`.
  cv::Rect content;  ///< The part of `rgb` inside any black bars. Never empty.
  bool cut = false;  ///< The first frame of a shot, or of the stream.
  /// For each cell of a coarse grid over the whole picture, the way to where its content was in the
  /// previous frame, in cells. Zero at a cut.
  cv::Mat2f motion;
};

}  // namespace fovea
