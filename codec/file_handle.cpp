#include "codec/file_handle.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <system_error>
#include <thread>

#include "fovea/shared/fail.h"

namespace fovea {

FileHandle::FileHandle(const std::filesystem::path& path, int flags,
                       const std::filesystem::path& shown_as)
    : failure_(fmt::format("cannot {} {}", (flags & O_ACCMODE) == O_RDONLY ? "read" : "write",
                           (shown_as.empty() ? path : shown_as).string())),
      descriptor_(static_cast<int>(checked(::open(path.c_str(), flags | O_CLOEXEC, 0666)))) {}

FileHandle::~FileHandle() {
  ::close(descriptor_);
}

std::int64_t FileHandle::checked(std::int64_t result) const {
  if (result < 0) fail("{}: {}", failure_, std::generic_category().message(errno));
  return result;
}

std::string FileHandle::read(std::size_t size) {
  std::string bytes(size, '\0');
  std::size_t filled = 0;
  while (filled < size) {
    const std::int64_t count = checked(::read(descriptor_, &bytes[filled], size - filled));
    if (count == 0) break;
    filled += count;
  }
  bytes.resize(filled);
  return bytes;
}

void FileHandle::write(std::string_view bytes) {
  while (!bytes.empty()) {
    bytes.remove_prefix(checked(::write(descriptor_, bytes.data(), bytes.size())));
  }
}

void FileHandle::seek(std::int64_t position) {
  checked(::lseek(descriptor_, position, SEEK_SET));
}

void FileHandle::truncate(std::int64_t size) {
  checked(::ftruncate(descriptor_, size));
  seek(size);
}

void FileHandle::sync() {
  checked(::fsync(descriptor_));
}

bool FileHandle::try_lock() {
  // A process that was just killed holds its locks until the system has torn it down.
  for (int tries = 0; tries < 20; ++tries) {
    if (::flock(descriptor_, LOCK_EX | LOCK_NB) == 0) return true;
    if (errno != EWOULDBLOCK) checked(-1);
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  return false;
}

bool FileHandle::is_at(const std::filesystem::path& path) const {
  struct stat held {};
  struct stat named {};
  return ::fstat(descriptor_, &held) == 0 && ::stat(path.c_str(), &named) == 0 &&
         held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

}  // namespace fovea
