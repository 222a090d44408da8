#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace fovea {

/// An open file, for what streams cannot do: exact errors, locks, and flushing to the disk.
class FileHandle {
 public:
  /// `flags` are those of open(2). Errors speak of `shown_as` if it is given.
  FileHandle(const std::filesystem::path& path, int flags,
             const std::filesystem::path& shown_as = {});
  FileHandle(const FileHandle&) = delete;
  FileHandle& operator=(const FileHandle&) = delete;
  ~FileHandle();

  /// Fewer than `size` bytes only at the end of the file.
  std::string read(std::size_t size);
  void write(std::string_view bytes);
  void seek(std::int64_t position);
  /// Cuts the file at `size` and moves there.
  void truncate(std::int64_t size);
  void sync();
  /// False if another process holds the lock for a second more. It lasts as long as the handle.
  bool try_lock();
  /// Whether `path` still leads to this very file.
  [[nodiscard]] bool is_at(const std::filesystem::path& path) const;

 private:
  std::int64_t checked(std::int64_t result) const;

  std::string failure_;
  int descriptor_;
};

}  // namespace fovea
