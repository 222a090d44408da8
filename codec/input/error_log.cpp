#include "codec/input/error_log.h"

#include <array>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>
#include <utility>

#include "codec/av.h"

namespace fovea {
namespace {

std::mutex logged_errors_mutex;
std::map<const void*, std::string> logged_errors;

void record_log_line(void* context, int level, const char* format, va_list arguments) {
  if (level <= AV_LOG_ERROR) {
    const std::lock_guard lock(logged_errors_mutex);
    if (const auto watched = logged_errors.find(context); watched != logged_errors.end()) {
      std::array<char, 200> line{};
      std::vsnprintf(line.data(), line.size(), format, arguments);
      if (watched->second.empty()) {
        watched->second.assign(line.data(), std::strcspn(line.data(), "\r\n"));
      }
      return;
    }
  }
  av_log_default_callback(context, level, format, arguments);
}

}  // namespace

ErrorLog::ErrorLog(const void* context) : context_(context) {
  static std::once_flag installed;
  std::call_once(installed, av_log_set_callback, record_log_line);
  const std::lock_guard lock(logged_errors_mutex);
  logged_errors[context_].clear();
}

ErrorLog::~ErrorLog() {
  const std::lock_guard lock(logged_errors_mutex);
  logged_errors.erase(context_);
}

std::string ErrorLog::take() {
  const std::lock_guard lock(logged_errors_mutex);
  return std::exchange(logged_errors[context_], {});
}

}  // namespace fovea
