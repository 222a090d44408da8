#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "fovea/settings.h"
#include "fovea/shared/picture.h"

namespace fovea {

struct GazePoint {
  int viewer = 0;  ///< The file's own number where it gives one; else counted from 0.
  float x = 0;     ///< From the left, as a share of the picture's width: 0 <= x < 1.
  float y = 0;     ///< From the top, likewise.
};

/// Where viewers looked during one frame: at most one point for each, in the order of viewers.
using FrameGaze = std::vector<GazePoint>;

/// Recorded gaze on one video. docs/gaze.md lists the kinds of file. Copies share their samples.
class GazeRecording {
 public:
  /// Throws if a file cannot be read, or if its gaze does not fit the video.
  GazeRecording(std::span<const std::filesystem::path> files, const GazeAlignment& alignment,
                const VideoFormat& format);

  [[nodiscard]] FrameGaze at(const FrameTime& frame) const;

  /// The numbers of the viewers, in order.
  [[nodiscard]] std::vector<int> viewers() const;

  /// One line for the user: how many samples were used and dropped, and what was assumed.
  [[nodiscard]] const std::string& summary() const { return summary_; }

 private:
  struct Track;

  std::shared_ptr<const std::vector<Track>> tracks_;
  std::string summary_;
};

}  // namespace fovea
