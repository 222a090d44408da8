#include "tools/validation/contest.h"

#include <algorithm>
#include <set>
#include <sstream>

#include "fovea/shared/fail.h"
#include "predictor/catalog.h"

namespace fovea {

Contest::Contest(ContestSettings settings, std::span<const WatchedClip> training_clips)
    : settings_(std::move(settings)), training_clips_(training_clips) {
  find_scenes();
  const double distance = settings_.training.viewing_distance;
  for (const std::filesystem::path& model : settings_.models) {
    entries_.push_back({model.string(), {.model = model, .viewing_distance = distance}});
    // A damaged file should show now, not after the training below.
    make_predictor(entries_.back().ready_made, {.viewing_distance = distance});
  }
  for (const std::string& name : settings_.predictors) {
    Entry entry{name, {.name = name, .viewing_distance = distance}};
    if (!training_clips.empty() && is_trainable(name)) {
      TrainingSettings training = settings_.training;
      training.predictor = name;
      entry.trainer = make_trainer(training_clips, training);
      if (!settings_.leave_one_out) entry.fitted = fit(entry, "");
    }
    entries_.push_back(std::move(entry));
  }
}

void Contest::find_scenes() {
  for (const WatchedClip& clip : training_clips_) scene_of_.emplace(clip.name, scene_of_.size());
  for (const std::string& names : settings_.same_scene) {
    std::set<std::size_t> joined;
    std::istringstream list(names);
    for (std::string name; std::getline(list, name, '+');) {
      if (!scene_of_.contains(name)) fail<UsageError>("the corpus has no clip called '{}'", name);
      joined.insert(scene_of_[name]);
    }
    for (auto& [name, scene] : scene_of_) {
      if (joined.contains(scene)) scene = *joined.begin();
    }
  }
  if (settings_.leave_one_out && clips_to_fit(training_clips_.front().name).empty()) {
    fail("leaving one video out needs clips of at least two scenes");
  }
}

std::vector<std::size_t> Contest::clips_to_fit(const std::string& left_out) const {
  std::vector<std::size_t> chosen;
  for (std::size_t i = 0; i < training_clips_.size(); ++i) {
    if (!settings_.leave_one_out ||
        scene_of_.at(training_clips_[i].name) != scene_of_.at(left_out)) {
      chosen.push_back(i);
    }
  }
  return chosen;
}

std::vector<NamedModel> Contest::fit(const Entry& entry, const std::string& left_out) const {
  const std::vector<std::size_t> chosen = clips_to_fit(left_out);
  if (!settings_.variants) return {{entry.name, entry.trainer->fit(chosen)}};
  std::vector<NamedModel> variants = entry.trainer->fit_variants(chosen);
  for (NamedModel& variant : variants) variant.name = entry.name + ":" + variant.name;
  return variants;
}

std::vector<Contestant> Contest::contestants(const WatchedClip& clip) const {
  SharedParts shared_parts;
  const PredictorContext context{.format = clip.format,
                                 .viewing_distance = settings_.training.viewing_distance,
                                 .shared_parts = &shared_parts};
  std::vector<Contestant> made;
  for (const Entry& entry : entries_) {
    if (!entry.trainer) {
      made.push_back({entry.name, make_predictor(entry.ready_made, context)});
      continue;
    }
    for (const NamedModel& fitted :
         settings_.leave_one_out ? fit(entry, clip.name) : entry.fitted) {
      made.push_back({fitted.name, make_predictor(fitted.model, context)});
    }
  }
  return made;
}

void play_contestants(const WatchedClip& clip, std::span<const Contestant> contestants,
                      const PictureVisitor& on_picture,
                      const std::function<void(std::size_t, std::size_t, const GazeMap&)>& on_map) {
  std::map<int, std::vector<std::size_t>> by_side;
  for (std::size_t i = 0; i < contestants.size(); ++i) {
    by_side[contestants[i].predictor->picture_side()].push_back(i);
  }
  if (by_side.empty()) by_side[kDefaultPictureSide] = {};

  std::int64_t frames_seen = 0;
  std::vector<std::size_t> maps_made(contestants.size());
  const auto deliver = [&](std::size_t i, const std::vector<GazeMap>& maps) {
    for (const GazeMap& map : maps) on_map(i, maps_made[i]++, map);
  };
  for (const auto& group : by_side) {
    clip.play(group.first, [&](const Picture& picture) {
      if (picture.index == frames_seen) {
        on_picture(picture);
        ++frames_seen;
      }
      for (const std::size_t i : group.second) deliver(i, contestants[i].predictor->push(picture));
    });
    for (const std::size_t i : group.second) deliver(i, contestants[i].predictor->finish());
  }
}

}  // namespace fovea
