#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "fovea/shared/gaze_map.h"
#include "predictor/gaze/recording.h"
#include "tools/quality/frame_errors.h"
#include "tools/quality/metrics.h"

namespace fovea {

/// The share of single glances that count as the worst.
inline constexpr double kWorstGlanceShare = 0.05;

struct ScoreSettings {
  double viewing_distance = kDefaultViewingDistance;
  double highest_psnr = 100;  ///< What a picture without error scores, in dB.
};

struct FrameScores {
  Scores scores;
  std::vector<float> glances;  ///< The PSNR round each viewer's gaze.
};

/// Scores the frames of one video in order, in memory that does not grow with their number.
class Scorer {
 public:
  /// `aspect` is the displayed picture's.
  Scorer(const ScoreSettings& settings, double aspect);

  /// `gaze` and `prediction` may be empty.
  FrameScores add(const FrameErrors& errors, const FrameGaze& gaze, const GazeMap& prediction);

  /// Each metric's mean over the frames that have it.
  [[nodiscard]] Scores summary() const;

 private:
  [[nodiscard]] double decibels(double mse) const;
  void score_steadiness(const FrameErrors& errors, Scores& scores);
  void score_gaze(const FrameErrors& errors, const FrameGaze& gaze, FrameScores& frame);
  void score_prediction(const FrameErrors& errors, const GazeMap& prediction, Scores& scores) const;
  [[nodiscard]] cv::Size2d fovea_in_cells(cv::Size grid) const;

  struct Mean {
    double sum = 0;
    std::int64_t count = 0;
  };

  ScoreSettings settings_;
  double aspect_;
  std::array<Mean, std::size(kMetrics)> means_;
  Mean mse_;
  std::vector<std::int64_t> glance_histogram_;
  cv::Mat1f previous_error_;
  cv::Mat1f previous_local_decibels_;
};

}  // namespace fovea
