#include "codec/offset_stage.h"

#include <utility>

namespace fovea {

OffsetStage::OffsetStage(const VideoFormat& format, const BlockGrid& grid,
                         const PredictorSettings& predictor, double strength, bool causal)
    : gaze_(predictor, {format, predictor.viewing_distance, causal}),
      rate_({grid, strength, predictor.viewing_distance, causal || gaze_.looks_ahead()}) {}

std::vector<Allocation> OffsetStage::push(Picture picture) {
  std::vector<Allocation> ready;
  allocate(gaze_.push(std::move(picture)), ready);
  return ready;
}

std::vector<Allocation> OffsetStage::finish() {
  std::vector<Allocation> ready;
  allocate(gaze_.finish(), ready);
  pair_up(rate_.finish(), ready);
  return ready;
}

void OffsetStage::allocate(const std::vector<GazedPicture>& pictures,
                           std::vector<Allocation>& ready) {
  for (const GazedPicture& gazed : pictures) {
    waiting_.push_back(gazed.map);
    pair_up(rate_.push(gazed.picture, gazed.map), ready);
  }
}

void OffsetStage::pair_up(const std::vector<QpOffsets>& offsets, std::vector<Allocation>& ready) {
  for (const QpOffsets& next : offsets) {
    ready.push_back({waiting_.front(), next});
    waiting_.pop_front();
  }
}

}  // namespace fovea
