#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "codec/video_reader.h"

namespace fovea {

struct ExcerptPlan {
  std::vector<double> starts = {0};  ///< Of the pieces, in seconds, ascending.
  std::int64_t frames = 0;           ///< The most to keep of each piece; 0 for no limit.
  int step = 1;                      ///< Keeps the first frame of each whole group of this many.
  /// If set, frames are scaled to this size, with square pixels, in 8-bit 4:2:0.
  cv::Size size;
  bool may_jump = true;  ///< Faster, but the frames' indices are then estimates.
};

/// Joins pieces of a video into one lossless file at a constant frame rate. `on_frame` is told of
/// each frame that is kept.
void write_excerpt(VideoReader& reader, const ExcerptPlan& plan,
                   const std::filesystem::path& target,
                   const std::function<void(const FrameTime&)>& on_frame);

}  // namespace fovea
