#include "tools/corpus.h"

#include <algorithm>
#include <fstream>
#include <map>

#include "codec/picture_maker.h"
#include "codec/video_files.h"
#include "fovea/shared/fail.h"
#include "fovea/shared/text.h"
#include "predictor/gaze/cells.h"
#include "tools/cli/console.h"

namespace fovea {
namespace {

constexpr std::string_view kGazeSuffix = ".gaze.csv";

/// What the column recorded_as of the folder's clips.csv says of a video, if there is such a list.
std::optional<bool> listed_as_samples(const std::filesystem::path& video) {
  std::ifstream list(video.parent_path() / "clips.csv");
  std::string line;
  Cells cells;
  if (!std::getline(list, line) || !split_cells(line, ',', cells)) return std::nullopt;
  const std::size_t column = std::ranges::find(cells, "recordedas", plain_name) - cells.begin();
  while (std::getline(list, line)) {
    if (!split_cells(line, ',', cells) || column >= cells.size()) continue;
    if (std::ranges::count(cells, video.filename().string()) == 0) continue;
    const std::string kind = plain_name(cells[column]);
    if (kind == "samples" || kind == "fixations") return kind == "samples";
  }
  return std::nullopt;
}

}  // namespace

std::vector<CorpusEntry> list_corpus(const std::filesystem::path& folder,
                                     const std::vector<std::string>& names) {
  std::error_code error;
  std::map<std::string, std::filesystem::path> gaze_files;
  std::multimap<std::string, std::filesystem::path> videos;
  for (const auto& file : std::filesystem::directory_iterator(folder, error)) {
    const std::string name = file.path().filename().string();
    if (name.starts_with('.')) continue;
    if (lower_case(name).ends_with(kGazeSuffix)) {
      gaze_files[name.substr(0, name.size() - kGazeSuffix.size())] = file;
    } else if (has_video_extension(file)) {
      videos.emplace(file.path().stem().string(), file);
    }
  }
  if (error) fail("cannot read the corpus {}: {}", folder.string(), error.message());
  for (const std::string& name : names) {
    if (!gaze_files.contains(name)) fail("{} has no {}{}", folder.string(), name, kGazeSuffix);
  }

  std::vector<CorpusEntry> entries;
  for (const auto& [name, gaze] : gaze_files) {
    if (!names.empty() && std::ranges::count(names, name) == 0) continue;
    if (videos.count(name) != 1) {
      fail("{} needs one video called {} beside it, and there are {}", gaze.string(), name,
           videos.count(name));
    }
    entries.push_back({name, videos.find(name)->second, gaze});
  }
  if (entries.empty()) fail("{} holds no video with a NAME{}", folder.string(), kGazeSuffix);
  return entries;
}

std::vector<std::filesystem::path> corpus_files(const std::vector<CorpusEntry>& entries) {
  std::vector<std::filesystem::path> files;
  for (const CorpusEntry& entry : entries) files.insert(files.end(), {entry.video, entry.gaze});
  return files;
}

std::vector<WatchedClip> open_clips(const std::vector<CorpusEntry>& entries) {
  std::vector<WatchedClip> clips;
  for (const CorpusEntry& entry : entries) {
    const VideoFormat format = VideoReader(entry.video).format();
    const auto play = [video = entry.video](int picture_side, const PictureVisitor& visit) {
      play_pictures(video, picture_side, [&](const Picture& picture) {
        stop_if_signalled();
        visit(picture);
      });
    };
    clips.push_back({entry.name, format, GazeRecording({&entry.gaze, 1}, {}, format), play,
                     listed_as_samples(entry.video)});
  }
  return clips;
}

}  // namespace fovea
