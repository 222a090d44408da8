#include "predictor/gaze/recorded_predictor.h"

#include <cmath>
#include <utility>

#include "predictor/center.h"

namespace fovea {
namespace {

constexpr int kRecordedGridSide = 54;
/// Other viewers look near the recorded ones, not at the very same points.
constexpr double kViewerSpreadDegrees = 0.7;

class RecordedPredictor : public Predictor {
 public:
  RecordedPredictor(GazeRecording recording, const PredictorContext& context)
      : recording_(std::move(recording)),
        grid_(grid_size(context.format.aspect, kRecordedGridSide)),
        sigma_(degrees_to_heights(kViewerSpreadDegrees, context.viewing_distance)) {}

  std::vector<GazeMap> push(const Picture& picture) override {
    return {gaze_density(recording_.at(picture), grid_, sigma_)};
  }

  [[nodiscard]] std::vector<std::string> notes() const override { return {recording_.summary()}; }

 private:
  GazeRecording recording_;
  cv::Size grid_;
  double sigma_;
};

}  // namespace

GazeMap gaze_density(const FrameGaze& gaze, cv::Size grid, double sigma) {
  GazeMap density(grid, 0.0F);
  const double cells = sigma * grid.height;
  for (const GazePoint& point : gaze) {
    add_gaussian(density, {point.x * grid.width, point.y * grid.height}, {cells, cells});
  }
  return density;
}

std::unique_ptr<Predictor> make_recorded_predictor(GazeRecording recording,
                                                   const PredictorContext& context) {
  return std::make_unique<RecordedPredictor>(std::move(recording), context);
}

}  // namespace fovea
