#include "codec/job/work_folder.h"

#include <fcntl.h>

#include "codec/pending_file.h"
#include "fovea/shared/fail.h"

namespace fovea {

std::filesystem::path WorkFolder::path_for(const std::filesystem::path& output) {
  return hidden_sibling(output, ".fovea");
}

WorkFolder::WorkFolder(const std::filesystem::path& output) : path_(path_for(output)) {
  std::error_code error;
  keep_ = !std::filesystem::create_directory(path_, error);
  if (error) fail("cannot write {}: {}", output.string(), error.message());
  if (std::filesystem::is_symlink(path_)) fail("{} is a link, not a work folder", path_.string());
  const std::filesystem::path lock = path_ / "lock";
  lock_.emplace(lock, O_RDWR | O_CREAT | O_NOFOLLOW, output);
  // A holder that was just finishing may have removed the file that we locked.
  if (!lock_->try_lock() || !lock_->is_at(lock))
    fail("another fovea is writing {}", output.string());
}

WorkFolder::~WorkFolder() {
  if (keep_) return;
  std::error_code ignored;
  // The lock goes last, so that no other process starts among files that are about to go.
  for (const auto& entry : std::filesystem::directory_iterator(path_, ignored)) {
    if (entry.path().filename() != "lock") std::filesystem::remove(entry, ignored);
  }
  std::filesystem::remove(path_ / "lock", ignored);
  lock_.reset();
  std::filesystem::remove(path_, ignored);
}

}  // namespace fovea
