#pragma once

#include <string>

#include "codec/av.h"

extern "C" {
#include <libavfilter/avfilter.h>
}

namespace fovea {

/// A chain of libavfilter's filters, written as for ffmpeg's -vf or -af.
class FilterGraph {
 public:
  /// `first` is a frame like all that will be pushed: pictures if it has a width, else sound.
  FilterGraph(const AVFrame& first, AVRational time_base, const std::string& filters);

  /// Whether the frame has the size and format that the graph was made for.
  [[nodiscard]] bool takes(const AVFrame& frame) const;

  /// Null marks the end.
  void push(FramePtr frame);

  /// Null until more is pushed. Timestamps are in the input's time base.
  FramePtr pull();

 private:
  std::unique_ptr<AVFilterGraph, AvFree<avfilter_graph_free>> graph_;
  AVFilterContext* source_ = nullptr;
  AVFilterContext* sink_ = nullptr;
  AVRational time_base_;
  std::string input_;
};

}  // namespace fovea
