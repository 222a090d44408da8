#include "codec/hevc/pass_statistics.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <deque>
#include <fstream>

#include "codec/file_handle.h"

namespace fovea {
namespace {

/// x265 gives its files their names only when it is closed.
std::filesystem::path finished_or_not(const std::string& name) {
  return std::filesystem::exists(name) ? name : name + ".temp";
}

bool is_intra(char type) {
  return type == 'I' || type == 'i';
}

/// H.265's slice_type, with which a record begins.
char slice_type_of(char type) {
  if (is_intra(type)) return 2;
  return type == 'P' ? 1 : 0;
}

}  // namespace

std::int64_t PassStatistics::add_run(const std::filesystem::path& path, std::int64_t most_frames) {
  const std::filesystem::path record_file = finished_or_not(path.string() + ".cutree");
  std::ifstream records(record_file, std::ios::binary);
  std::ifstream lines(finished_or_not(path.string()));
  std::string line;
  if (!std::getline(lines, line) || !line.starts_with("#options:")) return 0;
  if (entries_.empty()) options_ = line;

  const std::int64_t before = std::ssize(entries_);
  std::int64_t sound = 0;
  std::int64_t latest = -1;
  std::string record(1 + record_bytes_, '\0');
  for (std::int64_t read = 0; read < most_frames && std::getline(lines, line); ++read) {
    Entry entry{.run = record_files_.size(), .record = records.tellg()};
    int length = 0;
    std::sscanf(line.c_str(), "in:%" SCNd64 " out:%*d type:%c%n", &entry.shown, &entry.type,
                &length);
    if (length == 0 || !line.ends_with(';')) break;
    if (record_bytes_ > 0 && entry.type != 'b' &&
        !(records.read(record.data(), std::ssize(record)) &&
          record[0] == slice_type_of(entry.type))) {
      break;
    }
    latest = std::max(latest, entry.shown);
    if (latest == read) sound = read + 1;
    entry.shown += before;
    entry.costs = line.substr(length);
    entries_.push_back(std::move(entry));
  }
  entries_.resize(before + sound);
  if (sound > 0) record_files_.push_back(record_file);
  return sound;
}

/// The group of frames that is cut into has lost its references. It becomes a key frame and
/// P-frames, with the costs of the last frames of those types.
std::vector<PassStatistics::Entry> PassStatistics::entries_from(std::int64_t first_frame) const {
  const Entry* intra = &entries_.front();
  const Entry* predicted = intra;
  const Entry* anchor = intra;  // The last of the group to be shown.
  std::int64_t passed = 0;
  while (passed <= std::max(first_frame, anchor->shown)) {
    const Entry& entry = entries_.at(passed++);
    if (is_intra(entry.type)) intra = &entry;
    if (entry.type == 'P') predicted = &entry;
    if (entry.shown > anchor->shown) anchor = &entry;
  }
  std::vector<Entry> kept;
  for (std::int64_t shown = first_frame; shown < anchor->shown; ++shown) {
    kept.push_back({shown, 'P', predicted->costs, anchor->run, anchor->record});
  }
  kept.push_back(*anchor);
  kept.front().type = 'I';
  kept.front().costs = intra->costs;
  kept.insert(kept.end(), entries_.begin() + passed, entries_.end());
  return kept;
}

void PassStatistics::write_from(std::int64_t first_frame, const std::filesystem::path& path) const {
  constexpr int kReplace = O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW;
  FileHandle records(path.string() + ".cutree", kReplace);
  std::deque<FileHandle> runs;
  for (const std::filesystem::path& file : record_files_) {
    if (record_bytes_ > 0) runs.emplace_back(file, O_RDONLY);
  }
  std::string text = options_ + "\n";
  std::int64_t coded = 0;
  for (const Entry& entry : entries_from(first_frame)) {
    text += fmt::format("in:{} out:{} type:{}{}\n", entry.shown - first_frame, coded++, entry.type,
                        entry.costs);
    if (record_bytes_ == 0 || entry.type == 'b') continue;
    runs[entry.run].seek(entry.record + 1);
    records.write(slice_type_of(entry.type) + runs[entry.run].read(record_bytes_));
  }
  FileHandle(path, kReplace).write(text);
}

}  // namespace fovea
