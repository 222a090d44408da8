#pragma once

#include <cstdint>
#include <functional>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "predictor/density/settings.h"
#include "predictor/gap/settings.h"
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
  /// Whether the gaze came from tracker samples and not from fixations, where the corpus says.
  std::optional<bool> recorded_as_samples;
};

struct TrainingSettings {
  std::string predictor;
  std::uint32_t seed = 1;
  double viewing_distance = kDefaultViewingDistance;
  density::Settings density;
  gap::Settings gap;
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
