#pragma once

#include <vector>

#include "fovea/shared/gaze_map.h"
#include "fovea/shared/picture.h"
#include "rate_control/shot_smoother.h"

namespace fovea {

/// What to add to the QP of each square block of a picture, row by row. Positive is coarser.
using QpOffsets = cv::Mat1f;

/// Blocks laid over a picture from its top left corner. The last ones may reach past it.
struct BlockGrid {
  cv::Size picture;  ///< In pixels.
  int block = 16;    ///< A block's side, in pixels.
  cv::Size blocks;
};

struct AllocationSettings {
  BlockGrid grid;
  double strength = 1;
  double viewing_distance = kDefaultViewingDistance;
  bool causal = false;
};

/// Turns gaze maps into QP offsets that average zero where people look.
class RateControl {
 public:
  explicit RateControl(const AllocationSettings& settings);

  /// Each returns the offsets that are now ready: one array for each picture, in order.
  std::vector<QpOffsets> push(const Picture& picture, const GazeMap& map);
  std::vector<QpOffsets> finish();

 private:
  cv::Mat1f change_since_last(const Picture& picture);
  [[nodiscard]] std::vector<QpOffsets> allocate(const std::vector<GazeMap>& densities,
                                                const std::vector<cv::Mat1f>& changes) const;
  [[nodiscard]] QpOffsets to_blocks(const cv::Mat1f& cells) const;

  AllocationSettings settings_;
  // What is coded well in one frame is reused by the next ones, so a block also gets the weight of
  // the gaze that it is about to draw.
  ShotSmoother gaze_;
  ShotSmoother change_;
  cv::Mat1b last_luma_;
};

}  // namespace fovea
