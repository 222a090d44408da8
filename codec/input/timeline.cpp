#include "codec/input/timeline.h"

#include <algorithm>

namespace fovea {

std::int64_t Timeline::place(Stamp own, Stamp following) {
  if (!last_) return *(last_ = own.value_or(0));
  const std::int64_t last = *last_;
  // A stamp that overtakes the next one, while that one is in order, is the odd one out.
  const bool stray = own && following && *own > *following && *following > last + 1;
  if (own && *own > last && !stray) return *(last_ = *own);

  std::int64_t step = frame_ticks_;
  if (following && *following > last + 1) {
    step = std::min(step, (*following - last) / 2);
  } else if (own && following && *following > *own) {
    step /= 2;  // The stamps run, but behind: short frames let them catch up with the sound.
  }
  return *(last_ = last + step);
}

}  // namespace fovea
