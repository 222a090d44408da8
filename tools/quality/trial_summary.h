#pragma once

#include <span>
#include <string>

#include "tools/quality/bd_rate.h"
#include "tools/quality/trial.h"

namespace fovea {

/// What a trial shows over all its clips. A clip that lacks a figure is left out of its mean.
struct TrialSummary {
  explicit TrialSummary(std::span<const ClipTrial> trials);

  Table clips;    ///< A row for each clip and arm.
  Table means;    ///< A row for each arm.
  Table savings;  ///< Each arm's mean saving, with its interval, its least, and a test against 0.
  Table pairs;    ///< Paired tests of the savings of each two arms.
  Table viewers;  ///< The offline saving by the mean number of guides.
  std::vector<CurvePoint> viewer_curve;  ///< The same, as points.

  std::size_t main_arm = 0;  ///< "predicted" if it ran; else the first.
  double main_saving = kNoValue;
  /// The guides that offline foveation needs to match prediction; kNoValue beyond the curve's ends.
  double worth_viewers = kNoValue;
  std::string worth;  ///< That in a sentence; empty if the arms do not allow one.
  std::string verdict;
};

/// Where a curve of savings by viewers first reaches `saving`, linear in the logarithm of viewers.
double viewers_for_saving(std::span<const CurvePoint> curve, double saving);

}  // namespace fovea
