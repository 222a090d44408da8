#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace fovea {

/// Throws if writing to `target` would replace one of `inputs` (under any name or link), something
/// that is not a plain file, or, without `overwrite`, anything at all.
void check_target(const std::filesystem::path& target, bool overwrite,
                  std::span<const std::filesystem::path> inputs);

/// A hidden name beside `target`, made from its name and `suffix`.
std::filesystem::path hidden_sibling(const std::filesystem::path& target, std::string_view suffix);

/// A file that is written under a temporary name and takes its real one only when it is whole.
/// It is removed if that never happens.
class PendingFile {
 public:
  /// Checks the target as `check_target` does and creates the temporary file, beside the target
  /// unless `temporary` names it. Make it before the work, so that a mistake shows at once.
  PendingFile(const std::filesystem::path& target, bool overwrite,
              std::span<const std::filesystem::path> inputs = {},
              std::filesystem::path temporary = {});
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  [[nodiscard]] const std::filesystem::path& target() const { return target_; }
  /// Where to write.
  [[nodiscard]] const std::filesystem::path& path() const { return temporary_; }

  /// Flushes the file to the disk and gives it its name.
  void commit();
  /// Makes `contents` the whole file, and commits.
  void commit(std::string_view contents);

 private:
  std::filesystem::path target_;
  std::filesystem::path temporary_;
  bool overwrite_;
};

}  // namespace fovea
