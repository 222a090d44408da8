#include "predictor/gap/base.h"

#include <fmt/format.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "fovea/shared/fail.h"
#include "predictor/gap/settings.h"
#include "predictor/itti/itti.h"
#include "predictor/region_contrast/region_contrast.h"
#include "predictor/saliency.h"
#include "predictor/subband_rarity/subband_rarity.h"

namespace fovea::gap {
namespace {

struct BaseEntry {
  std::string_view name;
  std::unique_ptr<Predictor> (*make)(const PredictorContext&);
};

constexpr BaseEntry kBases[] = {{"itti", make_itti_predictor},
                                {"region-contrast", make_region_contrast_predictor},
                                {"subband-rarity", make_subband_rarity_predictor}};

constexpr double kMeanSaliency = 3;

GazeMap standardized(const GazeMap& map) {
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(map, mean, deviation);
  const double scale = deviation[0] > 0 ? 1 / deviation[0] : 0;
  GazeMap standard;
  map.convertTo(standard, CV_32F, scale, kMeanSaliency - scale * mean[0]);
  return cv::max(standard, 0);
}

/// It may be given each picture several times, by the predictors that share it.
class StretchedBase : public Predictor {
 public:
  explicit StretchedBase(std::unique_ptr<Predictor> base) : base_(std::move(base)) {}

  std::vector<GazeMap> push(const Picture& picture) override {
    if (map_.empty() || picture.index != index_) {
      GazeMap stretched;
      cv::resize(base_->push(picture).front(), stretched, {kColumns, kRows});
      map_ = standardized(above_its_least(stretched));
      index_ = picture.index;
    }
    return {map_};
  }

 private:
  std::unique_ptr<Predictor> base_;
  std::int64_t index_ = 0;
  GazeMap map_;
};

}  // namespace

std::vector<std::string> base_names() {
  std::vector<std::string> names;
  for (const BaseEntry& entry : kBases) names.emplace_back(entry.name);
  return names;
}

std::shared_ptr<Predictor> make_base(const std::string& name, const PredictorContext& context) {
  const auto* entry = std::ranges::find(kBases, name, &BaseEntry::name);
  if (entry == std::end(kBases)) {
    fail("gap has no base called '{}', only {}", name, fmt::join(base_names(), ", "));
  }
  std::shared_ptr<Predictor> own;
  std::shared_ptr<Predictor>& base = context.shared_parts ? (*context.shared_parts)[name] : own;
  if (!base) base = std::make_shared<StretchedBase>(entry->make(context));
  return base;
}

cv::Mat1f smoothed(const cv::Mat1f& saliency, double sigma) {
  cv::Mat1f smooth;
  cv::GaussianBlur(saliency, smooth, {}, sigma, sigma, cv::BORDER_CONSTANT);
  return smooth;
}

}  // namespace fovea::gap
