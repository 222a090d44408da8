#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "predictor/gaze/recording.h"
#include "predictor/model_file.h"

namespace fovea {

using PictureVisitor = std::function<void(const Picture&)>;

/// A video and the gaze recorded on it.
struct WatchedClip {
  std::string name;
  VideoFormat format;
  GazeRecording gaze;
  /// Decodes the clip from its start, into pictures of the given short side. Thread-safe.
  std::function<void(int picture_side, const PictureVisitor&)> play;
};

struct TrainingSettings {
  std::string predictor;
  std::uint32_t seed = 1;
  double viewing_distance = kDefaultViewingDistance;
};

}  // namespace fovea
