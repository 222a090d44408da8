#include "predictor/gap/window.h"

#include <algorithm>

namespace fovea::gap {
namespace {

constexpr double kWindowReach = kSlices * kSliceSeconds / 2;
// Just under a slice, so that rounded times do not skip a frame that is due.
constexpr double kLeastKeySpacing = 0.95 * kSliceSeconds;
// Faster video counts as slow motion, which bounds the frames in a window.
constexpr double kLeastFrameSpacing = 1.0 / 250;

}  // namespace

void WindowStream::push(double time, const cv::Mat1f& saliency) {
  if (maps_.empty()) return maps_.push_back({0, time, saliency});
  const TimedMap& last = maps_.back();
  maps_.push_back({last.frame + 1, std::max(time, last.time + kLeastFrameSpacing), saliency});
}

std::optional<Window> WindowStream::pop(bool wait) {
  const auto key = std::ranges::find_if(maps_, [&](const TimedMap& map) {
    return !last_key_time_ || map.time - *last_key_time_ >= kLeastKeySpacing;
  });
  if (key == maps_.end() || (wait && maps_.back().time < key->time + kWindowReach)) {
    return std::nullopt;
  }
  last_key_time_ = key->time;
  const double start = key->time - kWindowReach;
  Window window{key->frame, key->saliency};
  for (int i = 0; i < kSlices; ++i) {
    window.slices[i] = mean_between(start + i * kSliceSeconds, start + (i + 1) * kSliceSeconds);
  }
  while (maps_.size() > 1 && maps_[1].time <= start) maps_.pop_front();
  return window;
}

/// Each map stands for the time that is nearer to it than to any other.
cv::Mat1f WindowStream::mean_between(double start, double end) const {
  cv::Mat1f mean(maps_.front().saliency.size(), 0.0F);
  double from = start;
  for (std::size_t i = 0; i < maps_.size() && from < end; ++i) {
    const double to =
        i + 1 < maps_.size() ? std::min((maps_[i].time + maps_[i + 1].time) / 2, end) : end;
    if (to <= from) continue;
    cv::scaleAdd(maps_[i].saliency, (to - from) / (end - start), mean, mean);
    from = to;
  }
  return mean;
}

}  // namespace fovea::gap
