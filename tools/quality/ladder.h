#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tools/quality/scorer.h"

namespace fovea {

/// A short lossless video that several encodes are made of, and what they are judged by.
struct TestClip {
  std::string name;
  std::filesystem::path video;
  VideoFormat format;
  std::vector<FrameGaze> judges;    ///< For each frame; all empty if no gaze was recorded.
  std::vector<GazeMap> prediction;  ///< For each frame, or for none.
};

/// One way to encode. Its settings lack only the CRF.
struct Arm {
  std::string name;
  EncodeSettings settings;
};

/// x265 with no foveation, and otherwise like `settings`. An empty `preset` keeps theirs.
Arm plain_arm(EncodeSettings settings, const std::string& preset);

struct RatePoint {
  double crf = 0;
  std::filesystem::path file;
  double kbps = 0;  ///< Without SEI.
  Scores scores;
  std::vector<Scores> frames;
  std::vector<float> glances;  ///< In the order of frames, then of viewers.
};

struct Ladder {
  Arm arm;
  std::vector<RatePoint> points;  ///< By rising CRF.
};

/// Makes and scores encodes. It keeps them in a folder, under a hash of all that they depend on,
/// and makes none twice.
class EncodeBench {
 public:
  /// Told often of what is being done and how far that is, from 0 to 1. It may throw.
  using Watcher = std::function<void(const std::string& task, double fraction)>;

  EncodeBench(std::filesystem::path folder, Watcher watcher);

  RatePoint point(const TestClip& clip, const Arm& arm, double crf);
  Ladder ladder(const TestClip& clip, const Arm& arm, std::span<const double> crfs);

  void tell(const std::string& task, double fraction) const { watcher_(task, fraction); }

  /// Counts of calls to `point`.
  [[nodiscard]] int encoded() const { return encoded_; }
  [[nodiscard]] int reused() const { return reused_; }

 private:
  RatePoint point(const TestClip& clip, std::uint64_t clip_hash, const Arm& arm, double crf);

  std::filesystem::path folder_;
  Watcher watcher_;
  std::uint64_t program_hash_;
  int encoded_ = 0;
  int reused_ = 0;
};

}  // namespace fovea
