#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace fovea {

/// What x265 noted in a first pass, read from its own files so that it can be cut and continued.
/// x265 writes a line of text for each frame, and a record of cutree's offsets for each reference.
class PassStatistics {
 public:
  /// `record_bytes` is the size of the offsets in a record, or 0 without cutree.
  explicit PassStatistics(std::size_t record_bytes) : record_bytes_(record_bytes) {}

  /// Adds the next run of x265, as far as its files are sound and its stream may end, but at most
  /// `most_frames`. Returns the number of frames added: 0 if the files are missing or unknown.
  std::int64_t add_run(const std::filesystem::path& path, std::int64_t most_frames);

  /// Writes the files for a second pass that starts with a key frame at that frame.
  void write_from(std::int64_t first_frame, const std::filesystem::path& path) const;

 private:
  struct Entry {
    std::int64_t shown = 0;  // Its place in display order.
    char type = 0;           // One of I, i, P, B, and b for a frame that nothing refers to.
    std::string costs;
    std::size_t run = 0;
    std::int64_t record = 0;  // Its place in that run's file of records.
  };

  [[nodiscard]] std::vector<Entry> entries_from(std::int64_t first_frame) const;

  std::size_t record_bytes_;
  std::string options_;
  std::vector<Entry> entries_;  // In decoding order.
  std::vector<std::filesystem::path> record_files_;
};

}  // namespace fovea
