#pragma once

#include <string>

namespace fovea {

/// Collects what one FFmpeg context logs as an error. Some demuxers skip damage and tell of it in
/// no other way.
class ErrorLog {
 public:
  explicit ErrorLog(const void* context);
  ErrorLog(const ErrorLog&) = delete;
  ErrorLog& operator=(const ErrorLog&) = delete;
  ~ErrorLog();

  /// The first error since the last call, or "".
  std::string take();

 private:
  const void* context_;
};

}  // namespace fovea
