#include "codec/picture_maker.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "fovea/shared/gaze_map.h"

extern "C" {
#include <libavutil/csp.h>
}

namespace fovea {
namespace {

/// Halving is OpenCV's fast path, and leaves a last step too short to alias.
cv::Mat1b shrink_plane(cv::Mat plane, cv::Size size, int bit_depth) {
  while (plane.cols >= 2 * size.width && plane.rows >= 2 * size.height) {
    cv::Mat half;
    cv::resize(plane(cv::Rect(0, 0, plane.cols & ~1, plane.rows & ~1)), half,
               {plane.cols / 2, plane.rows / 2}, 0, 0, cv::INTER_AREA);
    plane = half;
  }
  if (bit_depth > 8) plane.convertTo(plane, CV_8U, 1.0 / (1 << (bit_depth - 8)));
  cv::Mat1b small;
  cv::resize(plane, small, size, 0, 0, cv::INTER_LINEAR);
  return small;
}

cv::Matx34f yuv_to_rgb_matrix(const AVFrame& frame) {
  const AVLumaCoefficients* weights = av_csp_luma_coeffs_from_avcsp(frame.colorspace);
  if (weights == nullptr || frame.colorspace == AVCOL_SPC_RGB) {  // Untagged: guess as players do.
    weights = av_csp_luma_coeffs_from_avcsp(
        std::min(frame.width, frame.height) > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M);
  }
  const double red = av_q2d(weights->cr);
  const double green = av_q2d(weights->cg);
  const double blue = av_q2d(weights->cb);
  const cv::Matx33d mix(1, 0, 2 * (1 - red),                                              //
                        1, -2 * (1 - blue) * blue / green, -2 * (1 - red) * red / green,  //
                        1, 2 * (1 - blue), 0);
  const bool full = is_full_range(frame);
  const double y = full ? 1 : 255.0 / 219;
  // Wide-gamut colour looks pale unless it is stretched to BT.709's.
  const double c = (full ? 1 : 255.0 / 224) * (frame.color_primaries == AVCOL_PRI_BT2020 ? 1.4 : 1);
  return mix * cv::Matx34d(y, 0, 0, full ? 0 : -16 * y, 0, c, 0, -128 * c, 0, 0, c, -128 * c);
}

/// SMPTE ST 2084 to light, then Reinhard's curve and a display gamma.
cv::Mat1b pq_tone_curve() {
  constexpr double kMidtoneNits = 80;
  cv::Mat1b curve(1, 256);
  for (int code = 0; code < 256; ++code) {
    const double root = std::pow(code / 255.0, 1 / 78.84375);
    const double nits =
        10000 * std::pow(std::max(root - 0.8359375, 0.0) / (18.8515625 - 18.6875 * root),
                         1 / 0.1593017578125);
    curve(code) = cv::saturate_cast<uchar>(255 * std::pow(nits / (nits + kMidtoneNits), 1 / 2.2));
  }
  return curve;
}

}  // namespace

cv::Mat3b to_rgb(const Frame& frame, cv::Size size) {
  std::array<cv::Mat, 3> planes;
  for (int i = 0; i < 3; ++i) {
    planes[i] = i < frame.plane_count() ? shrink_plane(frame.plane(i), size, frame.bit_depth())
                                        : cv::Mat1b(size, 128);
  }
  cv::Mat3b yuv;
  cv::merge(planes.data(), planes.size(), yuv);
  cv::Mat3b rgb;
  cv::transform(yuv, rgb, yuv_to_rgb_matrix(*frame.av));
  if (frame.av->color_trc == AVCOL_TRC_SMPTE2084) {
    static const cv::Mat1b curve = pq_tone_curve();
    cv::LUT(rgb, curve, rgb);
  }
  return rgb;
}

PictureMaker::PictureMaker(const VideoFormat& format, int picture_side)
    : size_(grid_size(format.aspect, picture_side)) {}

Picture PictureMaker::make(const Frame& frame) {
  Picture picture{static_cast<const FrameTime&>(frame)};
  picture.rgb = to_rgb(frame, size_);
  analyzer_.analyze(picture);
  return picture;
}

void play_pictures(const std::filesystem::path& path, int picture_side,
                   const PictureVisitor& visit) {
  VideoReader reader(path);
  PictureMaker maker(reader.format(), picture_side);
  while (const std::optional<Frame> frame = reader.next()) visit(maker.make(*frame));
}

}  // namespace fovea
