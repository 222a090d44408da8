#include "predictor/neural/moments.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "predictor/motion.h"
#include "predictor/parallel.h"

namespace fovea {
namespace {

constexpr double kLeastRunsPerSecond = 2;
// Frames wait at full size for the next run. The first number bounds that at a high frame rate,
// and the second where the rate is far above the nominal one.
constexpr double kUsualStretch = 15;
constexpr int kLongestStretch = 32;
// Seconds. Cuts that come faster are flashes, and would run the network on every frame.
constexpr double kShortestShot = 0.2;
constexpr double kMapMemory = 1.0;  // Seconds.
constexpr double kSpeedMemory = 0.4;

Outlook first_outlook(const GazeMap& map, const Moment& moment) {
  return {map, moment.frame.time, map, moment.activity.own_speed};
}

/// The outlook from a neighbouring frame, `elapsed` seconds away. `map` is empty unless the
/// network saw this frame.
Outlook carry_outlook(const Outlook& from, const cv::Mat2f& motion, double elapsed,
                      const GazeMap& map, const Moment& moment) {
  cv::Mat layers;
  cv::merge(std::vector<cv::Mat>{from.nearest, from.average, from.speed}, layers);
  cv::Mat1f moved[3];
  cv::split(follow_motion(layers, motion), moved);
  Outlook outlook{moved[0], from.time, moved[1], moved[2]};
  if (!map.empty()) {
    outlook.nearest = map;
    outlook.time = moment.frame.time;
  }
  cv::accumulateWeighted(outlook.nearest, outlook.average, running_weight(elapsed, kMapMemory));
  cv::accumulateWeighted(moment.activity.own_speed, outlook.speed,
                         running_weight(elapsed, kSpeedMemory));
  return outlook;
}

/// The network's map of the content, on the whole grid. Its edge runs on under any bars, since the
/// content may grow into them.
GazeMap place_on_grid(const GazeMap& map, const cv::Rect& content, cv::Size grid) {
  GazeMap placed;
  cv::resize(map, placed, content.size(), 0, 0,
             map.rows > content.height ? cv::INTER_AREA : cv::INTER_LINEAR);
  cv::copyMakeBorder(with_unit_mean(placed), placed, content.y, grid.height - content.br().y,
                     content.x, grid.width - content.br().x, cv::BORDER_REPLICATE);
  return placed;
}

}  // namespace

MomentStream::MomentStream(std::string_view onnx, double fps, bool causal)
    : network_(onnx, causal ? 1 : spare_threads()),
      runs_per_second_(std::max(kLeastRunsPerSecond, std::round(fps / kUsualStretch))),
      causal_(causal),
      cut_time_(-std::numeric_limits<double>::infinity()) {}

std::vector<Moment> MomentStream::push(const Picture& picture) {
  const bool cut =
      std::isinf(cut_time_) || (picture.cut && picture.time - cut_time_ >= kShortestShot);
  if (cut) cut_time_ = picture.time;
  // Slots are counted on the video's clock, so the same frames are chosen wherever a run starts.
  const double slot = std::floor(picture.time * runs_per_second_ + 1e-3);
  const bool for_network = cut || slot != slot_ || stretch_length_ == kLongestStretch;
  slot_ = slot;
  stretch_length_ = for_network ? 1 : stretch_length_ + 1;

  if (for_network) {
    stretches_.push_back({.cut = cut, .picture = picture.rgb(picture.content)});
  } else if (causal_) {
    stretches_.emplace_back();
  }
  const Moment moment{.frame = picture,
                      .shot_age = picture.time - cut_time_,
                      .content = content_cells(picture),
                      .activity = meter_.measure(picture)};
  stretches_.back().steps.push_back({moment, picture.motion});

  if (causal_) return release(0);
  const auto waiting = std::ranges::count_if(
      stretches_, [](const Stretch& stretch) { return !stretch.picture.empty(); });
  return std::cmp_less(waiting, network_.copies()) ? std::vector<Moment>() : release(1);
}

std::vector<Moment> MomentStream::finish() {
  return release(0);
}

std::vector<Moment> MomentStream::release(std::size_t stretches_kept) {
  run_network();
  std::vector<Moment> moments;
  for (; stretches_.size() > stretches_kept; stretches_.pop_front()) {
    Stretch& stretch = stretches_.front();
    for (Step& step : stretch.steps) {
      const bool first = &step == stretch.steps.data();
      look_back(step, first ? stretch.map : GazeMap(), first && stretch.cut);
    }
    look_ahead();
    for (Step& step : stretch.steps) moments.push_back(std::move(step.moment));
  }
  return moments;
}

void MomentStream::run_network() {
  std::vector<cv::Mat3b> pictures;
  for (const Stretch& stretch : stretches_) {
    if (!stretch.picture.empty()) pictures.push_back(stretch.picture);
  }
  const std::vector<GazeMap> maps = network_.run(pictures);
  auto map = maps.begin();
  for (Stretch& stretch : stretches_) {
    if (stretch.picture.empty()) continue;
    const Step& first = stretch.steps.front();
    stretch.map = place_on_grid(*map++, first.moment.content, first.motion.size());
    stretch.picture.release();
  }
}

void MomentStream::look_back(Step& step, const GazeMap& map, bool cut) {
  Moment& moment = step.moment;
  past_ = cut ? first_outlook(map, moment)
              : carry_outlook(past_, step.motion, moment.frame.time - past_time_, map, moment);
  past_time_ = moment.frame.time;
  moment.past = past_;
  moment.future = past_;
}

/// Fills in the future of the first stretch, walking back from the next one of the same shot.
void MomentStream::look_ahead() {
  if (stretches_.size() < 2 || stretches_[1].cut) return;
  const Step* later = stretches_[1].steps.data();
  Outlook future = first_outlook(stretches_[1].map, later->moment);
  std::vector<Step>& steps = stretches_[0].steps;
  for (auto step = steps.rbegin(); step != steps.rend(); later = &*step++) {
    const double elapsed = later->moment.frame.time - step->moment.frame.time;
    future = carry_outlook(future, -later->motion, elapsed, {}, step->moment);
    step->moment.future = future;
  }
}

}  // namespace fovea
