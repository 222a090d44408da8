#pragma once

#include <span>
#include <string>
#include <vector>

#include "tools/quality/arm_result.h"

namespace fovea {

/// Foveated ladders of one video, set against its plain ladder.
struct Comparison {
  /// The plain ladder comes first.
  explicit Comparison(std::vector<Ladder> all_ladders);

  std::vector<Ladder> ladders;
  Metric judge;          ///< EWPSNR, from recorded gaze if there is any and else from prediction.
  std::size_t best = 1;  ///< The ladder that saves most.
  Table results;
  Table bd_rates;  ///< A row for each metric and a column for each foveated arm.
  std::string verdict;
  std::vector<std::string> notes;
};

}  // namespace fovea
