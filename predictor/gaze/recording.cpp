#include "predictor/gaze/recording.h"

#include <cstdio>
#include <fstream>
#include <string>

#include "fovea/shared/fail.h"

namespace fovea {

GazeRecording::GazeRecording(std::span<const std::filesystem::path> files,
                             const GazeAlignment& /*alignment*/, const VideoFormat& format) {
  for (const auto& path : files) {
    std::ifstream file(path);
    std::string line;
    if (!std::getline(file, line)) fail("cannot read {}", path.string());
    if (line != "viewer,frame,x,y") fail("{}: expected the header viewer,frame,x,y", path.string());
    while (std::getline(file, line)) {
      GazePoint point;
      unsigned frame = 0;
      if (std::sscanf(line.c_str(), "%d,%u,%f,%f", &point.viewer, &frame, &point.x, &point.y) !=
          4) {
        fail("{}: cannot read the row '{}'", path.string(), line);
      }
      point.x /= format.width;
      point.y /= format.height;
      if (point.x < 0 || point.x >= 1 || point.y < 0 || point.y >= 1) continue;
      if (frame >= frames_.size()) frames_.resize(frame + 1);
      frames_[frame].push_back(point);
    }
  }
}

FrameGaze GazeRecording::at(const FrameTime& frame) const {
  return frame.index < std::ssize(frames_) ? frames_[frame.index] : FrameGaze{};
}

}  // namespace fovea
