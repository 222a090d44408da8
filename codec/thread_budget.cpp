#include "codec/thread_budget.h"

#include <omp.h>

#include <mutex>
#include <opencv2/core/utility.hpp>

namespace fovea {

int use_threads(int threads) {
  // Our pictures are too small for OpenCV's own pool to pay. Whole pictures go to threads instead.
  static std::once_flag once;
  std::call_once(once, [] { cv::setNumThreads(0); });
  if (threads == 0) threads = cv::getNumberOfCPUs();
  omp_set_num_threads(threads);
  return threads;
}

}  // namespace fovea
