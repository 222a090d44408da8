#include "rate_control/shot_smoother.h"

#include <cmath>

namespace fovea {
namespace {

constexpr double kPastSeconds = 0.5;  // Time constants of the fading.
constexpr double kFutureSeconds = 0.6;
constexpr double kLookAheadSeconds = 0.4;
constexpr std::size_t kMostFramesAhead = 12;  // Each is held at full size.

}  // namespace

void ShotSmoother::Sum::add_faded(const Sum& other, double fade_seconds) {
  const double fade = std::exp(-std::abs(other.time - time) / fade_seconds);
  cv::scaleAdd(other.values, fade, values, values);
  seconds += fade * other.seconds;
}

std::vector<cv::Mat1f> ShotSmoother::push(const Picture& picture, const cv::Mat1f& values) {
  std::vector<cv::Mat1f> ready;
  if (picture.cut) ready = finish();
  waiting_.push_back({picture.time, picture.duration, values * picture.duration});
  while (!waiting_.empty() && (causal_ || waiting_.size() > kMostFramesAhead ||
                               picture.time - waiting_.front().time >= kLookAheadSeconds)) {
    ready.push_back(release());
  }
  return ready;
}

std::vector<cv::Mat1f> ShotSmoother::finish() {
  std::vector<cv::Mat1f> ready;
  while (!waiting_.empty()) ready.push_back(release());
  past_ = {};
  return ready;
}

cv::Mat1f ShotSmoother::release() {
  Sum sum = waiting_.front();
  waiting_.pop_front();
  if (past_.seconds > 0) sum.add_faded(past_, kPastSeconds);
  past_ = {sum.time, sum.seconds, sum.values.clone()};
  for (const Sum& later : waiting_) sum.add_faded(later, kFutureSeconds);
  return sum.values / sum.seconds;
}

}  // namespace fovea
