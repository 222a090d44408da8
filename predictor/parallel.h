#pragma once

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>

namespace fovea {

/// How many threads a predictor should spread over. That holds more frames back, which pays only
/// where x265 has the threads to outrun it.
inline std::size_t spare_threads() {
  return omp_in_parallel() != 0 ? 1 : std::clamp(omp_get_max_threads() / 8, 1, 4);
}

/// Runs job(0) to job(count - 1) on OpenMP's threads, or at most `threads` of them. Once a job
/// throws no more are started, and its exception is thrown again here.
inline void parallel_for(std::size_t count, const std::function<void(std::size_t)>& job,
                         std::size_t threads = omp_get_max_threads()) {
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  threads = std::max<std::size_t>(std::min(count, threads), 1);
#pragma omp parallel for schedule(dynamic) num_threads(threads)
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
