#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "predictor/training.h"

namespace fovea {

struct CorpusEntry {
  std::string name;
  std::filesystem::path video;
  std::filesystem::path gaze;
};

/// The videos of a folder that each have a NAME.gaze.csv beside them, in the order of their names:
/// those in `names`, or all if that is empty.
std::vector<CorpusEntry> list_corpus(const std::filesystem::path& folder,
                                     const std::vector<std::string>& names = {});

/// Every file of those entries.
std::vector<std::filesystem::path> corpus_files(const std::vector<CorpusEntry>& entries);

/// Reads their gaze. Playing a clip throws Interrupted after Ctrl-C.
std::vector<WatchedClip> open_clips(const std::vector<CorpusEntry>& entries);

}  // namespace fovea
