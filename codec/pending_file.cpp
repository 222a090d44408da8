#include "codec/pending_file.h"

#include <fcntl.h>
#include <zlib.h>

#include <random>
#include <utility>

#include "codec/file_handle.h"
#include "fovea/shared/fail.h"

namespace fovea {

namespace fs = std::filesystem;

void check_target(const fs::path& target, bool overwrite, std::span<const fs::path> inputs) {
  std::error_code ignored;
  if (!fs::exists(fs::symlink_status(target, ignored))) return;
  for (const fs::path& input : inputs) {
    if (fs::equivalent(target, input, ignored)) {
      fail("{} is an input of this job, and an input is never replaced", target.string());
    }
  }
  if (!fs::is_regular_file(target, ignored)) fail("{} is not a plain file", target.string());
  if (!overwrite) fail("{} exists; --overwrite replaces it", target.string());
}

fs::path hidden_sibling(const fs::path& target, std::string_view suffix) {
  constexpr std::size_t kLongestKeptName = 200;  // File systems allow 255 bytes.
  std::string name = target.filename().string();
  if (name.size() > kLongestKeptName) {
    name =
        fmt::format("{:08x}", crc32_z(0, reinterpret_cast<const Bytef*>(name.data()), name.size()));
  }
  return target.parent_path() / fmt::format(".{}{}", name, suffix);
}

PendingFile::PendingFile(const fs::path& target, bool overwrite, std::span<const fs::path> inputs,
                         fs::path temporary)
    : target_(target), temporary_(std::move(temporary)), overwrite_(overwrite) {
  check_target(target, overwrite, inputs);
  if (temporary_.empty()) {
    temporary_ = hidden_sibling(target, fmt::format(".{:08x}.tmp", std::random_device()()));
  }
  const FileHandle created(temporary_, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW, target_);
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  fs::remove(temporary_, ignored);
}

void PendingFile::commit() {
  FileHandle(temporary_, O_WRONLY, target_).sync();
  check_target(target_, overwrite_, {});  // It may have appeared during the job.
  std::error_code error;
  // A private file that is replaced must not become readable to others.
  if (const fs::file_status old = fs::status(target_, error); fs::exists(old)) {
    fs::permissions(temporary_, old.permissions(), error);
  }
  fs::rename(temporary_, target_, error);
  if (error) fail("cannot write {}: {}", target_.string(), error.message());
}

void PendingFile::commit(std::string_view contents) {
  FileHandle(temporary_, O_WRONLY | O_TRUNC, target_).write(contents);
  commit();
}

}  // namespace fovea
