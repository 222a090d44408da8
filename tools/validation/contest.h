#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "predictor/predictor.h"
#include "predictor/training.h"

namespace fovea {

/// Which predictors are scored, and where their models come from.
struct ContestSettings {
  std::vector<std::string> predictors;
  std::vector<std::filesystem::path> models;
  /// Fit the predictors that learn anew for each clip, without that clip.
  bool leave_one_out = false;
  /// Each is the names of clips that are left out together, with '+' between them.
  std::vector<std::string> same_scene;
  bool variants = false;  ///< Of each fitted predictor, all that its paper compares.
  TrainingSettings training;
};

struct Contestant {
  std::string name;
  std::unique_ptr<Predictor> predictor;
};

/// Makes the predictors for each clip of a corpus.
class Contest {
 public:
  /// Predictors that learn are fitted to `training_clips`, if there are any, and otherwise keep
  /// their built-in models. To leave one out, pass the corpus itself. The clips must outlive this.
  Contest(ContestSettings settings, std::span<const WatchedClip> training_clips);

  /// The same names in the same order for every clip. Thread-safe.
  [[nodiscard]] std::vector<Contestant> contestants(const WatchedClip& clip) const;

 private:
  struct Entry {
    std::string name;
    PredictorSettings ready_made;
    std::unique_ptr<Trainer> trainer;
    std::vector<NamedModel> fitted;  // Where one fit serves every clip.
  };

  void find_scenes();
  [[nodiscard]] std::vector<std::size_t> clips_to_fit(const std::string& left_out) const;
  [[nodiscard]] std::vector<NamedModel> fit(const Entry& entry, const std::string& left_out) const;

  ContestSettings settings_;
  std::span<const WatchedClip> training_clips_;
  std::map<std::string, std::size_t> scene_of_;
  std::vector<Entry> entries_;
};

/// Streams the clip through the contestants, decoding it once for each size of picture that they
/// want. `on_picture` sees each frame once, before any map of it reaches `on_map`, which gets the
/// contestant's index and the frame's.
void play_contestants(const WatchedClip& clip, std::span<const Contestant> contestants,
                      const PictureVisitor& on_picture,
                      const std::function<void(std::size_t, std::size_t, const GazeMap&)>& on_map);

}  // namespace fovea
