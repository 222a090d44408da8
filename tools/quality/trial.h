#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/corpus.h"
#include "tools/quality/arm_result.h"
#include "tools/quality/test_clips.h"

namespace fovea {

inline constexpr std::string_view kPredictedArm = "predicted";
inline constexpr std::string_view kOfflineArm = "offline";
inline constexpr std::string_view kViewersArm = "viewers";

struct TrialSettings {
  /// Besides plain: the three above, or a predictor's name. "viewers" is offline foveation from
  /// each of `viewer_counts` viewers.
  std::vector<std::string> arms = {"center", "predicted", "offline", "viewers"};
  std::vector<int> viewer_counts = {1, 2, 4, 8};
  std::vector<double> crfs;
  EncodeSettings encoding;  ///< Its predictor is the "predicted" arm's.
  std::string anchor_preset;
  CutSettings cut;
  std::uint32_t seed = 1;  ///< Picks the viewers of the "viewers" arms.
};

struct TrialArm {
  Ladder ladder;
  ArmResult result;
  int guides = 0;  ///< The viewers whose gaze made its maps; 0 if it was predicted.
  bool on_viewer_curve_only = false;
};

struct ClipTrial {
  CorpusEntry entry;
  Ladder plain;
  std::vector<TrialArm> arms;  ///< The same ones for every clip.
};

/// One clip, cut into a folder that it has to itself, and its arms, which may read files there.
struct PreparedTrial {
  PreparedTrial(const CorpusEntry& entry, const TrialSettings& settings,
                const std::filesystem::path& folder, const EncodeBench& bench);

  TestClip clip;
  std::vector<TrialArm> arms;  ///< With no points or results yet.
};

ClipTrial run_clip_trial(const CorpusEntry& entry, const TrialSettings& settings,
                         EncodeBench& bench);

}  // namespace fovea
