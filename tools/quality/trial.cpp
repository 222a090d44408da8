#include "tools/quality/trial.h"

#include <algorithm>
#include <opencv2/core.hpp>
#include <utility>

#include "fovea/shared/fail.h"
#include "tools/temporary_folder.h"

namespace fovea {
namespace {

TrialArm offline_arm(std::string name, const TrialClip& clip, std::span<const int> viewers,
                     EncodeSettings settings, const std::filesystem::path& folder) {
  const std::filesystem::path gaze = folder / fmt::format("guides-{}.csv", viewers.size());
  write_guide_file(clip, viewers, gaze);
  settings.predictor = {.gaze = {gaze}, .viewing_distance = settings.predictor.viewing_distance};
  return {.ladder = {{std::move(name), std::move(settings)}},
          .guides = static_cast<int>(viewers.size())};
}

}  // namespace

PreparedTrial::PreparedTrial(const CorpusEntry& entry, const TrialSettings& settings,
                             const std::filesystem::path& folder, const EncodeBench& bench) {
  TrialClip cut = cut_trial_clip(entry.video, entry.gaze, settings.cut, folder, bench);
  // Each group of guides holds the smaller ones. Every clip draws its own.
  std::vector<int> guides = viewers_in(cut.guides);
  std::uint64_t seed = settings.seed;
  for (const unsigned char byte : entry.name) seed = seed * 31 + byte;
  cv::RNG random(seed);
  if (!guides.empty()) cv::randShuffle(guides, 1, &random);

  for (const std::string& name : settings.arms) {
    if ((name == kOfflineArm || name == kViewersArm) && guides.empty()) {
      fail("{}: the arm '{}' needs an odd-numbered viewer to guide it", entry.gaze.string(), name);
    }
    if (name == kOfflineArm) {
      arms.push_back(offline_arm(name, cut, guides, settings.encoding, folder));
    } else if (name == kViewersArm) {
      for (const std::size_t count : settings.viewer_counts) {
        const auto group = std::span(guides).first(std::min(count, guides.size()));
        arms.push_back(
            offline_arm(fmt::format("offline-{}", count), cut, group, settings.encoding, folder));
        arms.back().on_viewer_curve_only = true;
      }
    } else {
      EncodeSettings encoding = settings.encoding;
      if (name != kPredictedArm) {
        encoding.predictor = {.name = name,
                              .viewing_distance = settings.encoding.predictor.viewing_distance};
      }
      arms.push_back({.ladder = {{name, std::move(encoding)}}});
    }
  }
  clip = std::move(cut.clip);
}

ClipTrial run_clip_trial(const CorpusEntry& entry, const TrialSettings& settings,
                         EncodeBench& bench) {
  const TemporaryFolder folder;
  PreparedTrial prepared(entry, settings, folder.path(), bench);
  const Arm plain = plain_arm(settings.encoding, settings.anchor_preset);
  ClipTrial trial{entry, bench.ladder(prepared.clip, plain, settings.crfs),
                  std::move(prepared.arms)};
  for (TrialArm& arm : trial.arms) {
    arm.ladder = bench.ladder(prepared.clip, arm.ladder.arm, settings.crfs);
    arm.result = compare_ladders(trial.plain, arm.ladder, Metric::kEwpsnr);
  }
  return trial;
}

}  // namespace fovea
