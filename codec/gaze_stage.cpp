#include "codec/gaze_stage.h"

#include <utility>

#include "codec/map_video.h"
#include "codec/settings_check.h"
#include "predictor/catalog.h"

namespace fovea {
namespace {

GazeMap without_bars(const GazeMap& map, const Picture& picture) {
  const cv::Size size = picture.rgb.size();
  if (picture.content.size() == size) return map;
  const cv::Point corner(picture.content.x * map.cols / size.width,
                         picture.content.y * map.rows / size.height);
  const cv::Rect kept(corner, cv::Point(map.size()) - corner);
  GazeMap cleared(map.size(), 0.0F);
  map(kept).copyTo(cleared(kept));
  return cleared;
}

}  // namespace

GazeStage::GazeStage(const PredictorSettings& settings, const PredictorContext& context)
    : clears_bars_(settings.gaze.empty() && settings.map.empty() && settings.name != "none") {
  check_settings(settings);
  predictor_ = settings.map.empty() ? make_predictor(settings, context)
                                    : make_map_video_predictor(settings.map, context);
}

std::vector<GazedPicture> GazeStage::push(Picture picture) {
  waiting_.push_back(std::move(picture));
  return pair_up(predictor_->push(waiting_.back()));
}

std::vector<GazedPicture> GazeStage::finish() {
  return pair_up(predictor_->finish());
}

std::vector<GazedPicture> GazeStage::pair_up(const std::vector<GazeMap>& maps) {
  std::vector<GazedPicture> pairs;
  for (const GazeMap& map : maps) {
    Picture& picture = waiting_.front();
    GazeMap shown = clears_bars_ ? without_bars(map, picture) : map;
    pairs.push_back({std::move(picture), std::move(shown)});
    waiting_.pop_front();
  }
  return pairs;
}

}  // namespace fovea
