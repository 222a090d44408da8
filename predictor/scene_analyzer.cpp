#include "predictor/scene_analyzer.h"

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

#include "predictor/motion.h"

namespace fovea {
namespace {

constexpr int kFlowSide = 72;  // The short side of the pictures that flow is found on.
constexpr int kMotionGridSide = kFlowSide / 2;
constexpr int kBlackLevel = 12;  // Of 255; leaves room for a codec's noise in the bars.
// A cut leaves a mismatch after motion compensation that is large both in itself and against that
// of the frames before, which fast action also raises.
constexpr double kCutMismatch = 0.35;
constexpr double kCutOverUsual = 2.5;
constexpr double kLeastContrast = 6;  // Grey levels; keeps noise in a flat picture from counting.

/// Bars come in opposite pairs, which tells them from a dark side of the scene. A subtitle in one
/// bar therefore opens both.
cv::Rect inside_bars(const cv::Rect& lit, cv::Size size) {
  if (lit.empty()) return {{}, size};
  const int x = std::min({lit.x, size.width - lit.br().x, size.width * 3 / 8});
  const int y = std::min({lit.y, size.height - lit.br().y, size.height * 3 / 8});
  return {x, y, size.width - 2 * x, size.height - 2 * y};
}

double contrast_of(const cv::Mat1b& luma) {
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(luma, mean, deviation);
  return deviation[0];
}

}  // namespace

SceneAnalyzer::SceneAnalyzer()
    : flow_finder_(cv::DISOpticalFlow::create(cv::DISOpticalFlow::PRESET_ULTRAFAST)) {
  flow_finder_->setFinestScale(0);
  flow_finder_->setPatchStride(6);
  flow_finder_->setGradientDescentIterations(6);
  // Spatial propagation works in one stripe per thread, so its result depends on their number.
  flow_finder_->setUseSpatialPropagation(false);
}

void SceneAnalyzer::analyze(Picture& picture) {
  cv::Mat1b grey;
  cv::cvtColor(picture.rgb, grey, cv::COLOR_RGB2GRAY);
  const cv::Size grid = grid_size(grey.size().aspectRatio(), kMotionGridSide);
  // From here on all shrinking is by halves, which is OpenCV's fast path.
  cv::resize(grey, picture.luma, grid * 4, 0, 0,
             grey.rows > grid.height * 8 ? cv::INTER_AREA : cv::INTER_LINEAR);
  cv::Mat1b luma;
  cv::resize(picture.luma, luma, grid * 2, 0, 0, cv::INTER_AREA);

  cv::Mat2f flow;
  if (!previous_.empty()) flow_finder_->calc(luma, previous_, flow);
  picture.cut = previous_.empty() || is_cut(luma, flow);
  previous_ = luma;

  picture.motion = cv::Mat2f(grid, cv::Vec2f());
  if (picture.cut) {
    lit_ = {};
  } else {
    cv::resize(flow, picture.motion, grid, 0, 0, cv::INTER_AREA);
    picture.motion *= 0.5;
  }
  lit_ |= cv::boundingRect(grey > kBlackLevel);
  picture.content = inside_bars(lit_, grey.size());
}

bool SceneAnalyzer::is_cut(const cv::Mat1b& luma, const cv::Mat2f& flow) {
  const double error = cv::norm(luma, follow_motion(previous_, flow), cv::NORM_L1) / luma.total();
  const double mismatch =
      error / std::max({contrast_of(luma), contrast_of(previous_), kLeastContrast});
  const bool cut = mismatch > std::max(kCutMismatch, kCutOverUsual * usual_mismatch_);
  usual_mismatch_ += 0.3 * (mismatch - usual_mismatch_);
  return cut;
}

}  // namespace fovea
