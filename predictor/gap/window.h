#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <opencv2/core.hpp>
#include <optional>

namespace fovea::gap {

/// A window reaches 0.4 s each way in this many slices, whatever the frame rate.
inline constexpr int kSlices = 11;
inline constexpr double kSliceSeconds = 0.08;

/// Each is the mean saliency map over its stretch of time, earliest first.
using Slices = std::array<cv::Mat1f, kSlices>;

/// The saliency round one frame.
struct Window {
  std::int64_t frame = 0;  ///< Counts the pushes from 0.
  cv::Mat1f saliency;      ///< Of that frame alone.
  Slices slices;
};

/// Turns a stream of saliency maps into windows round its key frames: the first frame, and then one
/// for each slice's length. The first and the newest map stand in for the time beyond them.
class WindowStream {
 public:
  void push(double time, const cv::Mat1f& saliency);

  /// The next key frame's window, once the maps that it needs are there or `wait` is false.
  std::optional<Window> pop(bool wait);

 private:
  struct TimedMap {
    std::int64_t frame;
    double time;
    cv::Mat1f saliency;
  };

  [[nodiscard]] cv::Mat1f mean_between(double start, double end) const;

  std::deque<TimedMap> maps_;
  std::optional<double> last_key_time_;
};

}  // namespace fovea::gap
