#include "codec/input/conformer.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <vector>

namespace fovea {
namespace {

constexpr const char* kAlphaNote = "transparency was dropped: HEVC players show none";

// By chroma format (grey, 4:2:0, 4:2:2, 4:4:4), then by depth (8, 10, 12).
constexpr AVPixelFormat kHevcFormats[4][3] = {
    {AV_PIX_FMT_GRAY8, AV_PIX_FMT_GRAY10, AV_PIX_FMT_GRAY12},
    {AV_PIX_FMT_YUV420P, AV_PIX_FMT_YUV420P10, AV_PIX_FMT_YUV420P12},
    {AV_PIX_FMT_YUV422P, AV_PIX_FMT_YUV422P10, AV_PIX_FMT_YUV422P12},
    {AV_PIX_FMT_YUV444P, AV_PIX_FMT_YUV444P10, AV_PIX_FMT_YUV444P12}};

bool is_rgb(int format) {
  return (pixel_layout(format).flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0;
}

AVPixelFormat closest_hevc_format(int format) {
  const AVPixFmtDescriptor& layout = pixel_layout(format);
  const int bits = layout.comp[0].depth;
  // RGB goes to 4:2:0 of at most 10 bits, which every player takes.
  if (is_rgb(format)) return kHevcFormats[1][bits > 8 ? 1 : 0];
  const int depth = std::clamp((bits - 7) / 2, 0, 2);
  if (layout.nb_components < 3) return kHevcFormats[0][depth];
  if (layout.log2_chroma_w == 0) return kHevcFormats[3][depth];
  return kHevcFormats[layout.log2_chroma_h == 0 ? 2 : 1][depth];
}

/// The "J" formats differ from the plain ones only in range, which the frame can state by itself.
void use_plain_format(AVFrame& frame) {
  if (frame.format == AV_PIX_FMT_YUVJ420P || frame.format == AV_PIX_FMT_YUVJ422P ||
      frame.format == AV_PIX_FMT_YUVJ444P) {
    frame.format = closest_hevc_format(frame.format);
    frame.color_range = AVCOL_RANGE_JPEG;
  }
}

bool has_transparency(const AVFrame& frame) {
  const AVPixFmtDescriptor& layout = pixel_layout(frame.format);
  if ((layout.flags & AV_PIX_FMT_FLAG_ALPHA) == 0) return false;
  const bool palette = (layout.flags & AV_PIX_FMT_FLAG_PAL) != 0;
  const int component = layout.nb_components - 1;
  const int opaque = (1 << layout.comp[component].depth) - 1;
  const auto see_through = [&](int value) {
    return palette ? frame.data[1][4 * value + 3] != opaque : value != opaque;
  };
  std::array<const std::uint8_t*, 4> planes{frame.data[0], frame.data[1], frame.data[2],
                                            frame.data[3]};
  std::vector<std::uint16_t> row(frame.width);
  for (int y = 0; y < frame.height; ++y) {
    av_read_image_line(row.data(), planes.data(), frame.linesize, &layout, 0, y, component,
                       frame.width, 0);
    if (std::ranges::any_of(row, see_through)) return true;
  }
  return false;
}

/// The display matrix takes (x, y) to (a x + c y, b x + d y).
std::string turning_filters(const AVStream& stream) {
  std::array<std::int32_t, 9> matrix{};
  const auto bytes = side_data(stream, AV_PKT_DATA_DISPLAYMATRIX);
  if (bytes.size() < sizeof matrix) return "";
  std::memcpy(matrix.data(), bytes.data(), sizeof matrix);
  const double a = matrix[0];
  const double b = matrix[1];
  const double c = matrix[3];
  const double d = matrix[4];
  if (std::min(std::abs(a), std::abs(b)) > 0.02 * std::max(std::abs(a), std::abs(b))) {
    return fmt::format("rotate={}", std::atan2(b, a));
  }
  if (std::abs(b) > std::abs(a)) {
    return fmt::format("transpose={}{}", c < 0 ? "clock" : "cclock",
                       (c < 0) == (b < 0) ? "_flip" : "");
  }
  // vflip only turns the stride negative; the copy gives rows in their usual order.
  if (a < 0) return d < 0 ? "vflip,hflip" : "hflip";
  return d < 0 ? "vflip,copy" : "";
}

double display_aspect(int width, int height, AVRational pixel_aspect) {
  return (pixel_aspect.num > 0 ? av_q2d(pixel_aspect) : 1.0) * width / height;
}

}  // namespace

bool is_hevc_format(AVPixelFormat format) {
  return format != AV_PIX_FMT_NONE && closest_hevc_format(format) == format;
}

Conformer::Conformer(const AVStream& stream, AVRational time_base, const ConformOptions& options)
    : time_base_(time_base),
      options_(options),
      stream_interlaced_(stream.codecpar->field_order > AV_FIELD_PROGRESSIVE),
      turn_(turning_filters(stream)) {
  // VP8 and VP9 carry alpha beside the picture, where FFmpeg's own decoders do not look.
  if (tag(stream.metadata, "alpha_mode") == "1") notes_.insert(kAlphaNote);
}

Conformer::Form Conformer::upright_form(const AVFrame& frame) const {
  Form form{frame.width, frame.height, frame.sample_aspect_ratio,
            static_cast<AVPixelFormat>(frame.format), is_full_range(frame)};
  if (turn_.starts_with("transpose")) {
    std::swap(form.width, form.height);
    if (form.pixel_aspect.num > 0) form.pixel_aspect = av_inv_q(form.pixel_aspect);
  }
  return form;
}

void Conformer::choose_form(const AVFrame& first) {
  Form form = upright_form(first);
  const AVPixFmtDescriptor& layout = pixel_layout(first.format);
  form.format = options_.pixel_format.value_or(closest_hevc_format(first.format));
  if (is_rgb(first.format)) {
    form.full_range = false;
    notes_.insert(
        fmt::format("RGB was converted to {} (BT.709)", av_get_pix_fmt_name(form.format)));
  } else if (const AVPixFmtDescriptor& coded = pixel_layout(form.format);
             !options_.pixel_format &&
             (layout.comp[0].depth > 12 || layout.log2_chroma_w != coded.log2_chroma_w)) {
    notes_.insert(fmt::format("{} became {}, HEVC's nearest format", layout.name, coded.name));
  }
  if (const int side = std::min(form.width, form.height); side < options_.least_side) {
    const int factor = (options_.least_side + side - 1) / side;
    notes_.insert(fmt::format("the picture was enlarged {} times: x265 needs {} pixels a side",
                              factor, options_.least_side));
    form.width *= factor;
    form.height *= factor;
  }
  form_ = form;
  deinterlacing_ = options_.deinterlace && stream_interlaced_;
}

std::string Conformer::filters_for(const AVFrame& frame) {
  std::vector<std::string> filters;
  if (deinterlacing_) filters.emplace_back("bwdif=mode=send_field:deint=interlaced");
  // swscale would turn a palette to YUV with BT.601, whatever it was asked for.
  if (from_rgb_ && av_get_bits_per_pixel(&pixel_layout(frame.format)) <= 8) {
    filters.emplace_back("format=rgb24");
  }
  if (!turn_.empty()) filters.push_back(turn_);
  if (frame.linesize[0] < 0) filters.emplace_back("copy");

  const Form now = upright_form(frame);
  const double widening = display_aspect(now.width, now.height, now.pixel_aspect) /
                          display_aspect(form_->width, form_->height, form_->pixel_aspect);
  const bool reshaped = std::abs(widening - 1) > 0.02;
  const auto fitted = [&](int side, double share) {
    return reshaped && share < 1 ? std::max(2, static_cast<int>(side * share) / 2 * 2) : side;
  };
  const int width = fitted(form_->width, widening);
  const int height = fitted(form_->height, 1 / widening);
  const bool enlarged = std::min(now.width, now.height) < options_.least_side;
  const bool resized = reshaped || width != now.width || height != now.height;
  if (resized && !enlarged) {
    notes_.insert(fmt::format("the picture changes size; all of it was fitted into {}x{}",
                              form_->width, form_->height));
  }
  if (resized || now.format != form_->format || now.full_range != form_->full_range) {
    const auto range = [](bool full) { return full ? "pc" : "tv"; };
    filters.push_back(fmt::format(
        "scale={}:{}:flags={}+accurate_rnd+full_chroma_inp:in_range={}:out_range={}{},format={}",
        width, height, enlarged ? "neighbor" : "bicubic", range(now.full_range || from_rgb_),
        range(form_->full_range), from_rgb_ ? ":out_color_matrix=bt709" : "",
        av_get_pix_fmt_name(form_->format)));
  } else if (!filters.empty()) {
    filters.push_back(fmt::format("format={}", av_get_pix_fmt_name(form_->format)));
  }
  if (reshaped) filters.push_back(fmt::format("pad={}:{}:-1:-1", form_->width, form_->height));
  return filters.empty() ? "null" : fmt::to_string(fmt::join(filters, ","));
}

void Conformer::push(FramePtr frame) {
  if (frame) use_plain_format(*frame);
  const bool turns_interlaced =
      frame && options_.deinterlace && !deinterlacing_ && is_interlaced(*frame);
  if (graph_ && (!frame || !graph_->takes(*frame) || turns_interlaced)) {
    graph_->push(nullptr);
    drain();
    graph_.reset();
  }
  if (!frame) return;
  if (!form_) choose_form(*frame);
  deinterlacing_ = deinterlacing_ || turns_interlaced;
  if (!graph_) {
    from_rgb_ = is_rgb(frame->format);
    graph_.emplace(*frame, time_base_, filters_for(*frame));
  }
  if (deinterlacing_ && is_interlaced(*frame)) {
    notes_.insert("interlaced video was deinterlaced, to a frame for each field");
  }
  if (!notes_.contains(kAlphaNote) && has_transparency(*frame)) notes_.insert(kAlphaNote);
  graph_->push(std::move(frame));
  drain();
}

void Conformer::drain() {
  while (FramePtr frame = graph_->pull()) {
    frame->sample_aspect_ratio = form_->pixel_aspect;
    if (from_rgb_) {
      frame->colorspace = AVCOL_SPC_BT709;
      frame->color_range = form_->full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    }
    ready_.push_back(std::move(frame));
  }
}

FramePtr Conformer::pull() {
  if (ready_.empty()) return nullptr;
  FramePtr frame = std::move(ready_.front());
  ready_.pop_front();
  return frame;
}

void Conformer::reset() {
  graph_.reset();
  ready_.clear();
}

}  // namespace fovea
