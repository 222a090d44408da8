#include "codec/filter_graph.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

extern "C" {
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
}

namespace fovea {
namespace {

constexpr std::string_view kFilterFailure = "cannot convert the input";

std::string describe_filter_input(const AVFrame& frame) {
  if (frame.width > 0) {
    return fmt::format("buffer@in=video_size={}x{}:pix_fmt={}:pixel_aspect={}/{}", frame.width,
                       frame.height, frame.format, frame.sample_aspect_ratio.num,
                       std::max(frame.sample_aspect_ratio.den, 1));
  }
  std::array<char, 256> layout{};
  av_channel_layout_describe(&frame.ch_layout, layout.data(), layout.size());
  return fmt::format("abuffer@in=sample_rate={}:sample_fmt={}:channel_layout={}", frame.sample_rate,
                     frame.format, layout.data());
}

}  // namespace

FilterGraph::FilterGraph(const AVFrame& first, AVRational time_base, const std::string& filters)
    : graph_(allocated(avfilter_graph_alloc())),
      time_base_(time_base),
      input_(describe_filter_input(first)) {
  const std::string kind = first.width > 0 ? "buffer" : "abuffer";
  const std::string chain = fmt::format("{}:time_base={}/{},{},{}sink@out", input_, time_base.num,
                                        time_base.den, filters, kind);
  check(avfilter_graph_parse_ptr(graph_.get(), chain.c_str(), nullptr, nullptr, nullptr),
        kFilterFailure);
  check(avfilter_graph_config(graph_.get(), nullptr), kFilterFailure);
  source_ = avfilter_graph_get_filter(graph_.get(), (kind + "@in").c_str());
  sink_ = avfilter_graph_get_filter(graph_.get(), (kind + "sink@out").c_str());
}

bool FilterGraph::takes(const AVFrame& frame) const {
  return describe_filter_input(frame) == input_;
}

void FilterGraph::push(FramePtr frame) {
  check(av_buffersrc_add_frame(source_, frame.get()), kFilterFailure);
}

FramePtr FilterGraph::pull() {
  FramePtr frame = make_frame();
  const int status = av_buffersink_get_frame(sink_, frame.get());
  if (status == AVERROR(EAGAIN) || status == AVERROR_EOF) return nullptr;
  check(status, kFilterFailure);
  if (frame->pts != AV_NOPTS_VALUE) {
    frame->pts = av_rescale_q(frame->pts, av_buffersink_get_time_base(sink_), time_base_);
  }
  return frame;
}

}  // namespace fovea
