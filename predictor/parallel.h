#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>

namespace fovea {

/// Runs job(0) to job(count - 1) on OpenMP's threads. Once a job throws no more are started, and
/// its exception is thrown again here.
inline void parallel_for(std::size_t count, const std::function<void(std::size_t)>& job) {
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) if (count > 1)
  for (std::size_t i = 0; i < count; ++i) {
    try {
      if (!failed) job(i);
    } catch (...) {
      if (!failed.exchange(true)) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace fovea
