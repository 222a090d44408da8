#include "codec/map_video.h"

#include <opencv2/imgproc.hpp>

#include "codec/video_reader.h"
#include "fovea/shared/fail.h"

namespace fovea {
namespace {

constexpr int kMapVideoGridSide = 72;

/// Pairs maps with frames by their number. A single picture serves for every frame.
class MapVideoPredictor : public Predictor {
 public:
  MapVideoPredictor(const std::filesystem::path& path, const PredictorContext& context)
      : reader_(path, reader_options()),
        grid_(grid_size(context.format.aspect, kMapVideoGridSide)) {}

  std::vector<GazeMap> push(const Picture& picture) override {
    while (maps_read_ <= picture.index) {
      const std::optional<Frame> frame = reader_.next();
      if (!frame && maps_read_ == 1) break;
      if (!frame) {
        fail("the map video {} ends after {} frames, before the video does",
             reader_.demuxer().path().string(), maps_read_);
      }
      if (++maps_read_ == 1 || maps_read_ > picture.index) map_ = to_map(*frame);
    }
    return {map_};
  }

 private:
  static ReaderOptions reader_options() {
    ReaderOptions options;
    options.threads = 1;
    return options;
  }

  [[nodiscard]] GazeMap to_map(const Frame& frame) const {
    const bool full_range = is_full_range(*frame.av) ||
                            (frame.plane_count() == 1 && frame.av->color_range != AVCOL_RANGE_MPEG);
    GazeMap map;
    frame.plane(0).convertTo(map, CV_32F, 1, full_range ? 0 : -(16 << (frame.bit_depth() - 8)));
    cv::resize(map, map, grid_, 0, 0, map.rows > grid_.height ? cv::INTER_AREA : cv::INTER_LINEAR);
    return GazeMap(cv::max(map, 0));
  }

  VideoReader reader_;
  cv::Size grid_;
  std::int64_t maps_read_ = 0;
  GazeMap map_;
};

}  // namespace

cv::Mat1w to_stored_map(const GazeMap& map) {
  cv::Mat1w stored;
  cv::normalize(with_unit_mean(map), stored, 65535, 0, cv::NORM_INF, CV_16U);
  return stored;
}

std::unique_ptr<Predictor> make_map_video_predictor(const std::filesystem::path& path,
                                                    const PredictorContext& context) {
  return std::make_unique<MapVideoPredictor>(path, context);
}

}  // namespace fovea
