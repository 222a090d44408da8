#include "fovea/foveator.h"

#include <cmath>
#include <limits>
#include <utility>

#include "codec/api_errors.h"
#include "codec/offset_stage.h"
#include "codec/picture_maker.h"
#include "codec/settings_check.h"
#include "codec/thread_budget.h"
#include "fovea/shared/fail.h"

extern "C" {
#include <libavutil/imgutils.h>
}

namespace fovea {
namespace {

AVPixelFormat pixel_format_of(const FrameFormat& format) {
  constexpr std::array kNames{"gray", "yuv420p", "yuv422p", "yuv444p"};
  const std::string depth = format.bit_depth > 8 ? std::to_string(format.bit_depth) : "";
  return av_get_pix_fmt((kNames.at(static_cast<std::size_t>(format.chroma)) + depth).c_str());
}

/// A frame of that form, without pixels.
Frame empty_frame_of(const FrameFormat& format) {
  Frame frame;
  frame.av = make_frame();
  frame.av->width = format.width;
  frame.av->height = format.height;
  frame.av->format = pixel_format_of(format);
  frame.av->color_range = format.full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
  // A code point that FFmpeg has no name for counts as unspecified.
  if (format.color_primaries < AVCOL_PRI_NB) {
    frame.av->color_primaries = static_cast<AVColorPrimaries>(format.color_primaries);
  }
  if (format.transfer_characteristics < AVCOL_TRC_NB) {
    frame.av->color_trc =
        static_cast<AVColorTransferCharacteristic>(format.transfer_characteristics);
  }
  if (format.matrix_coefficients < AVCOL_SPC_NB) {
    frame.av->colorspace = static_cast<AVColorSpace>(format.matrix_coefficients);
  }
  return frame;
}

VideoFormat video_format_of(const FrameFormat& format) {
  return {.width = format.width,
          .height = format.height,
          .aspect = format.pixel_aspect * format.width / format.height,
          .fps = format.fps};
}

BlockGrid block_grid_of(const FrameFormat& format, int block) {
  return {{format.width, format.height},
          block,
          {(format.width + block - 1) / block, (format.height + block - 1) / block}};
}

ValueGrid to_value_grid(const cv::Mat1f& matrix) {
  return {matrix.cols, matrix.rows, {matrix.begin(), matrix.end()}};
}

}  // namespace

class Foveator::State {
 public:
  State(const FrameFormat& format, const FoveatorSettings& settings)
      : threads_(use_threads(settings.threads)),
        usual_duration_(1 / format.fps),
        frame_(empty_frame_of(format)),
        stage_(video_format_of(format), block_grid_of(format, settings.block_size),
               settings.predictor, settings.strength, settings.causal),
        pictures_(video_format_of(format), stage_.picture_side()) {}

  [[nodiscard]] std::vector<std::string> notes() const { return stage_.notes(); }

  std::vector<Foveation> push(const FrameView& view) {
    point_at(view);
    use_threads(threads_);
    Picture picture = pictures_.make(frame_);
    ++frame_.index;
    frame_.time += frame_.duration;
    return numbered(stage_.push(std::move(picture)));
  }

  std::vector<Foveation> finish() {
    use_threads(threads_);
    return numbered(stage_.finish());
  }

 private:
  void point_at(const FrameView& view) {
    if (!std::isfinite(view.duration) || view.duration < 0) {
      fail<UsageError>("a frame's duration must be 0 or more seconds");
    }
    frame_.duration = view.duration > 0 ? view.duration : usual_duration_;
    const auto format = static_cast<AVPixelFormat>(frame_.av->format);
    const int sample_bytes = frame_.bit_depth() > 8 ? 2 : 1;
    for (int i = 0; i < frame_.plane_count(); ++i) {
      const std::ptrdiff_t stride = view.strides[i];
      if (view.planes[i] == nullptr ||
          stride < av_image_get_linesize(format, frame_.av->width, i) ||
          stride > std::numeric_limits<int>::max() || stride % sample_bytes != 0) {
        fail<UsageError>("plane {} needs pixels and a stride of whole samples that holds a row", i);
      }
      // Only read, though AVFrame cannot say so.
      frame_.av->data[i] = static_cast<std::uint8_t*>(const_cast<void*>(view.planes[i]));
      frame_.av->linesize[i] = static_cast<int>(stride);
    }
  }

  std::vector<Foveation> numbered(const std::vector<Allocation>& allocations) {
    std::vector<Foveation> results;
    results.reserve(allocations.size());
    for (const Allocation& allocation : allocations) {
      results.push_back({returned_++, to_value_grid(with_unit_mean(allocation.map)),
                         to_value_grid(allocation.offsets)});
    }
    return results;
  }

  int threads_;
  double usual_duration_;
  Frame frame_;
  OffsetStage stage_;
  PictureMaker pictures_;
  std::int64_t returned_ = 0;
};

Foveator::Foveator(const FrameFormat& format, const FoveatorSettings& settings) try {
  check_settings(format, settings);
  state_ = std::make_unique<State>(format, settings);
  notes_ = state_->notes();
} catch (...) {
  rethrow_as_error();
}

Foveator::Foveator(Foveator&& other) noexcept = default;
Foveator& Foveator::operator=(Foveator&& other) noexcept = default;
Foveator::~Foveator() = default;

std::vector<Foveation> Foveator::push(const FrameView& frame) try {
  if (!state_) fail<UsageError>("a frame was pushed after the video's end");
  return state_->push(frame);
} catch (...) {
  rethrow_as_error();
}

std::vector<Foveation> Foveator::finish() try {
  const std::unique_ptr<State> ending = std::move(state_);
  return ending ? ending->finish() : std::vector<Foveation>();
} catch (...) {
  rethrow_as_error();
}

}  // namespace fovea
