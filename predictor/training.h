#pragma once

#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "predictor/density/settings.h"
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
  density::Settings density;
  std::filesystem::path network;  ///< For `neural`: an ONNX file to use instead of its own.
};

struct NamedModel {
  std::string name;
  Model model;
};

/// Training in two steps. Making a Trainer does the slow work on each clip, once; models can then
/// be fitted to any choice of those clips, which keeps cross-validation quick. The clips must
/// outlive it.
class Trainer {
 public:
  virtual ~Trainer() = default;

  /// The model of the chosen clips, given as ascending indices. It owes nothing to the others.
  [[nodiscard]] virtual Model fit(std::span<const std::size_t> chosen) const = 0;

  /// Likewise, every variant that the predictor's paper compares, each under a short name.
  [[nodiscard]] virtual std::vector<NamedModel> fit_variants(
      std::span<const std::size_t> chosen) const = 0;
};

/// The choice of all the clips.
inline std::vector<std::size_t> every_index(std::span<const WatchedClip> clips) {
  std::vector<std::size_t> all(clips.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

}  // namespace fovea
