#pragma once

#include <opencv2/core.hpp>

#include "predictor/neural/moments.h"

namespace fovea {

/// What the last stage knows about a cell. Each is scaled to vary by about 1.
enum Cue {
  kCueNetwork,        ///< Half the log of the network's density, interpolated in time.
  kCueSurround,       ///< The same, blurred.
  kCueFocus,          ///< How far the whole map is from flat.
  kCuePast,           ///< Log of the mean density over the second before.
  kCueFuture,         ///< And up to the network's next frame.
  kCueSpeed,          ///< Speed without the camera's.
  kCuePastSpeed,      ///< Its recent mean: gaze lags.
  kCueFutureSpeed,    ///< Its coming mean: gaze leads.
  kCueRelativeSpeed,  ///< Speed nearby, against that of the whole picture.
  kCueRivalSpeed,     ///< The speed of what the network finds salient in the whole picture.
  kCueScreenSpeed,    ///< Speed with the camera's.
  kCuePan,            ///< How far the cell lies in the direction that the camera turns.
  kCueDisturbance,
  kCueEdges,
  kCueAcross,  ///< Squared distance from the middle column.
  kCueDown,    ///< Squared distance from the middle row.
  kCueRow,
  kCueFreshShot,  ///< 1 at a cut, and falling.
  kCueCount
};

/// A row for each Cue, and a column for each cell of the moment's content, in reading order.
cv::Mat1f gather_cues(const Moment& moment);

}  // namespace fovea
