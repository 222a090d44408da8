#pragma once

#include <functional>
#include <vector>

#include "tools/quality/pairing.h"
#include "tools/quality/scorer.h"

namespace fovea {

/// Where a measurement looks. Either may be left unset.
struct Attention {
  std::function<FrameGaze(const FrameTime&)> recorded;
  /// Takes each source frame, and then null; returns the maps that are ready, as a Predictor does.
  std::function<std::vector<GazeMap>(const Frame*)> predicted;
};

/// An `Attention::predicted` that runs the predictor of the settings.
std::function<std::vector<GazeMap>(const Frame*)> live_prediction(const PredictorSettings& settings,
                                                                  const VideoFormat& format);

struct Measurement {
  Scores scores;
  std::int64_t frames = 0;          ///< That were paired and scored.
  std::int64_t watched_frames = 0;  ///< Those of them with recorded gaze.
  double duration = 0;              ///< Of the encode, in seconds.
};

using FrameScoreVisitor = std::function<void(const FrameTime&, const FrameScores&)>;

/// Plays the pair and scores it, in memory that does not grow with its length.
Measurement measure_pair(VideoPair& pair, const ScoreSettings& settings, const Attention& attention,
                         const FrameScoreVisitor& on_frame);

}  // namespace fovea
