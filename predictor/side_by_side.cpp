#include "predictor/side_by_side.h"

#include <algorithm>

#include "predictor/parallel.h"

namespace fovea {
namespace {

constexpr std::size_t kPicturesInARow = 5;

class SideBySide : public Predictor {
 public:
  SideBySide(PredictorMaker make, const PredictorContext& context) : copies_(spare_threads()) {
    for (std::unique_ptr<Predictor>& copy : copies_) copy = make(context);
  }

  [[nodiscard]] int picture_side() const override { return copies_[0]->picture_side(); }

  std::vector<GazeMap> push(const Picture& picture) override {
    waiting_.push_back(picture);
    return waiting_.size() < kPicturesInARow * copies_.size() ? std::vector<GazeMap>() : finish();
  }

  std::vector<GazeMap> finish() override {
    std::vector<GazeMap> maps(waiting_.size());
    const std::size_t rows = (maps.size() + kPicturesInARow - 1) / kPicturesInARow;
    parallel_for(rows, [&](std::size_t row) {
      const std::size_t first = row * kPicturesInARow;
      if (row > 0) copies_[row]->push(waiting_[first - 1]);
      for (std::size_t i = first; i < std::min(first + kPicturesInARow, maps.size()); ++i) {
        maps[i] = copies_[row]->push(waiting_[i]).front();
      }
    });
    std::swap(copies_.front(), copies_.back());  // The copy that saw the last picture goes on.
    waiting_.clear();
    return maps;
  }

 private:
  std::vector<std::unique_ptr<Predictor>> copies_;
  std::vector<Picture> waiting_;
};

}  // namespace

std::unique_ptr<Predictor> side_by_side(PredictorMaker make, const PredictorContext& context) {
  if (context.causal || spare_threads() == 1) return make(context);
  return std::make_unique<SideBySide>(make, context);
}

}  // namespace fovea
