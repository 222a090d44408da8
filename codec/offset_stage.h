#pragma once

#include <deque>
#include <string>
#include <vector>

#include "codec/gaze_stage.h"
#include "rate_control/rate_control.h"

namespace fovea {

/// Where people will look in one picture, and how its bits are shared out for that.
struct Allocation {
  GazeMap map;
  QpOffsets offsets;
};

/// The predictor and the rate control in a row: pictures in, their QP offsets out, after a delay.
class OffsetStage {
 public:
  /// A causal stage has no delay.
  OffsetStage(const VideoFormat& format, const BlockGrid& grid, const PredictorSettings& predictor,
              double strength, bool causal);

  [[nodiscard]] int picture_side() const { return gaze_.picture_side(); }
  [[nodiscard]] std::vector<std::string> notes() const { return gaze_.notes(); }

  /// Each returns the allocations that are now ready: one for each picture, in order.
  std::vector<Allocation> push(Picture picture);
  std::vector<Allocation> finish();

 private:
  void allocate(const std::vector<GazedPicture>& pictures, std::vector<Allocation>& ready);
  void pair_up(const std::vector<QpOffsets>& offsets, std::vector<Allocation>& ready);

  GazeStage gaze_;
  RateControl rate_;
  std::deque<GazeMap> waiting_;
};

}  // namespace fovea
