#pragma once

#include <cstdint>
#include <optional>

namespace fovea {

/// Turns the timestamps that frames carry into ones that always increase. Sound ones pass
/// unchanged; missing, repeated or backward ones get a place between their neighbours.
class Timeline {
 public:
  using Stamp = std::optional<std::int64_t>;

  /// `frame_ticks` is the nominal length of a frame, at least 2.
  explicit Timeline(std::int64_t frame_ticks) : frame_ticks_(frame_ticks) {}

  /// The time of the next frame, given its own stamp and that of the frame after it.
  std::int64_t place(Stamp own, Stamp following);

 private:
  std::int64_t frame_ticks_;
  Stamp last_;
};

}  // namespace fovea
