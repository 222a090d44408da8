#pragma once

#include <filesystem>
#include <optional>

#include "codec/file_handle.h"

namespace fovea {

/// The hidden folder beside an output in which that output is made. One process holds it at a time.
class WorkFolder {
 public:
  /// Throws if another process holds it.
  explicit WorkFolder(const std::filesystem::path& output);
  WorkFolder(const WorkFolder&) = delete;
  WorkFolder& operator=(const WorkFolder&) = delete;
  /// Removes the folder, unless it is to be kept.
  ~WorkFolder();

  static std::filesystem::path path_for(const std::filesystem::path& output);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// At first, a folder is kept if it was there already.
  [[nodiscard]] bool is_kept() const { return keep_; }
  void keep(bool keep) { keep_ = keep; }

 private:
  std::filesystem::path path_;
  std::optional<FileHandle> lock_;
  bool keep_ = false;
};

}  // namespace fovea
