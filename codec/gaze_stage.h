#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "predictor/predictor.h"

namespace fovea {

struct GazedPicture {
  Picture picture;
  GazeMap map;
};

/// Runs the predictor that the settings ask for and pairs each picture with its map. Predicted
/// gaze is kept off black bars.
class GazeStage {
 public:
  GazeStage(const PredictorSettings& settings, const PredictorContext& context);

  [[nodiscard]] int picture_side() const { return predictor_->picture_side(); }
  [[nodiscard]] bool looks_ahead() const { return predictor_->looks_ahead(); }
  [[nodiscard]] std::vector<std::string> notes() const { return predictor_->notes(); }

  /// Each returns the pairs that are now ready, in order.
  std::vector<GazedPicture> push(Picture picture);
  std::vector<GazedPicture> finish();

 private:
  std::vector<GazedPicture> pair_up(const std::vector<GazeMap>& maps);

  std::unique_ptr<Predictor> predictor_;
  bool clears_bars_;
  std::deque<Picture> waiting_;
};

}  // namespace fovea
