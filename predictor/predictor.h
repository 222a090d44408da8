#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "fovea/shared/gaze_map.h"
#include "fovea/shared/picture.h"

namespace fovea {

/// The short side of the pictures that a predictor gets unless it asks for another.
inline constexpr int kDefaultPictureSide = 180;

/// Turns a stream of pictures into a stream of gaze maps: one map for each picture, in order, all
/// of one size, after a bounded delay.
class Predictor {
 public:
  virtual ~Predictor() = default;

  /// The short side, in pixels, of the pictures that it wants.
  [[nodiscard]] virtual int picture_side() const { return kDefaultPictureSide; }

  /// Whether its maps already hold what is about to be looked at, so that nothing after it needs to
  /// wait for later ones.
  [[nodiscard]] virtual bool looks_ahead() const { return false; }

  /// Takes the next picture and returns the maps that are now ready.
  virtual std::vector<GazeMap> push(const Picture& picture) = 0;

  /// Returns the maps still owed at the end of the stream.
  virtual std::vector<GazeMap> finish() { return {}; }

  /// What the user should know of where the maps come from, a line each.
  [[nodiscard]] virtual std::vector<std::string> notes() const { return {}; }
};

using SharedParts = std::map<std::string, std::shared_ptr<Predictor>>;

/// What a predictor is told about its job.
struct PredictorContext {
  VideoFormat format;
  double viewing_distance = kDefaultViewingDistance;
  bool causal = false;  ///< Every push must return that picture's map.
  /// Set while making several predictors that will be given each picture in turn. They keep here,
  /// by name, the parts that they have in common, so that those run once.
  SharedParts* shared_parts = nullptr;
};

}  // namespace fovea
