#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "tools/quality/ladder.h"

namespace fovea {

struct SamplingSettings {
  std::optional<int> samples;  ///< 0: the whole video. By default, as many as take a few minutes.
  double seconds = 2;          ///< Of each sample.
};

/// Samples spread evenly over a video, or all of it if it is short.
struct SampledVideo {
  TestClip clip;
  std::string description;  ///< Such as "3 samples of 2.0 s from 1:02:03".
  std::string gaze_summary;
};

/// Cuts samples into `folder`. Any gaze in `settings` judges them, and so does the prediction of
/// the default predictor.
SampledVideo sample_video(const std::filesystem::path& video, const SamplingSettings& sampling,
                          const EncodeSettings& settings, const std::filesystem::path& folder,
                          const EncodeBench& bench);

/// The limits that a trial cuts each clip to.
struct CutSettings {
  double seconds = 6;
  int rows = 540;
  double fps = 30;
};

/// A clip for a trial. Its even-numbered viewers judge, and its odd-numbered ones may guide.
struct TrialClip {
  TestClip clip;
  std::vector<FrameGaze> guides;  ///< For each frame.
};

TrialClip cut_trial_clip(const std::filesystem::path& video, const std::filesystem::path& gaze,
                         const CutSettings& cut, const std::filesystem::path& folder,
                         const EncodeBench& bench);

/// The numbers of the viewers who appear, in order.
std::vector<int> viewers_in(std::span<const FrameGaze> frames);

/// Writes those viewers' share of the guides' gaze as a gaze file.
void write_guide_file(const TrialClip& clip, std::span<const int> viewers,
                      const std::filesystem::path& path);

}  // namespace fovea
