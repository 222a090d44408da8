#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "codec/hevc/pass_statistics.h"
#include "codec/job/piece_file.h"

namespace fovea {

/// The first of two passes over a piece, which outlasts an interruption. Each run of x265 leaves
/// its statistics, and a log of its frames' times in the form of a piece file.
class FirstPass {
 public:
  using Run = std::function<void(const std::filesystem::path& statistics, VideoSink& sink)>;

  /// Goes on from what the files whose names begin with `stem` hold for this identity.
  /// `record_bytes` is as for PassStatistics.
  FirstPass(std::filesystem::path stem, std::string identity, std::size_t record_bytes);

  /// Removes the files of any first pass.
  static void remove(const std::filesystem::path& stem);

  /// Its frames, their first and end pts, and whether it is whole.
  [[nodiscard]] const PieceState& state() const { return state_; }

  /// `run` must encode the rest of the piece, and close its encoder.
  void complete(const Run& run);

  /// The statistics for a second pass that leaves out this many frames.
  std::filesystem::path statistics_from(std::int64_t first_frame);

 private:
  [[nodiscard]] std::filesystem::path file(std::string_view suffix = "") const;
  bool load_run();

  std::filesystem::path stem_;
  std::string identity_;
  PassStatistics statistics_;  // Of the runs before `run_`.
  PieceState state_;
  int run_ = 0;
};

}  // namespace fovea
