#include "predictor/density/density_predictor.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "predictor/density/model.h"
#include "predictor/density/spline.h"
#include "predictor/parallel.h"

namespace fovea::embedded {
std::string_view density_model();
}

namespace fovea::density {
namespace {

constexpr int kPixelsPerMapCell = 2;

using ByRadius = std::array<float, kRadii>;

/// A feature's four density maps, interleaved so that one look-up serves all radii.
class DensityTable {
 public:
  explicit DensityTable(const LearnedFeature& learned) : feature_(learned.feature) {
    for (const cv::Mat1f& density : learned.densities) {
      last_ = {std::max(last_.x, density.cols), std::max(last_.y, density.rows)};
    }
    entries_.resize(static_cast<std::size_t>(last_.x + 1) * (last_.y + 1));
    for (int r = 0; r < kRadii; ++r) {
      const cv::Mat1f& density = learned.densities[r];
      for (int y = 0; y < density.rows; ++y) {
        for (int x = 0; x < density.cols; ++x) entries_[y * (last_.x + 1) + x][r] = density(y, x);
      }
    }
  }

  const ByRadius& operator()(const cv::Vec3w& bins) const {
    const cv::Point bin = feature_.bin(bins);
    return entries_[std::min(bin.y, last_.y) * (last_.x + 1) + std::min(bin.x, last_.x)];
  }

 private:
  Feature feature_;
  cv::Point last_;  // This row and column hold zeros, for values that training never saw.
  std::vector<ByRadius> entries_;
};

/// Evenly spaced grid points along one axis of the content, from its first pixel to its last.
struct GridAxis {
  GridAxis(int content_length, double spacing)
      : points(std::max(2, cvRound((content_length - 1) / spacing) + 1)),
        step(std::max(content_length - 1.0, 1e-3) / (points - 1)) {}

  [[nodiscard]] int pixel(int point) const { return cvRound(point * step); }

  /// Where the middles of some map cells lie among the points. `origin` is the content's.
  [[nodiscard]] std::vector<double> positions(cv::Range cells, double cell_size, int origin) const {
    std::vector<double> found;
    for (int cell = cells.start; cell < cells.end; ++cell) {
      const double in_content = (cell + 0.5) * cell_size - 0.5 - origin;
      found.push_back(std::clamp(in_content / step, 0.0, points - 1.0));
    }
    return found;
  }

  int points;
  double step;
};

class DensityPredictor : public Predictor {
 public:
  DensityPredictor(DensityModel model, const PredictorContext& context)
      : model_(std::move(model)),
        tables_(model_.features.begin(), model_.features.end()),
        viewing_distance_(context.viewing_distance) {}

  [[nodiscard]] int picture_side() const override { return model_.picture_side; }

  std::vector<GazeMap> push(const Picture& picture) override {
    extractor_.push(picture);
    const double spacing = std::max<double>(
        degrees_to_heights(kGridSpacingDegrees, viewing_distance_) * picture.rgb.rows,
        kPixelsPerMapCell);
    const GridAxis across(picture.content.width, spacing);
    const GridAxis down(picture.content.height, spacing);
    if (picture.content != content_) place_patches(picture, across, down);
    const cv::Mat1f knots = total_scores().reshape(1, down.points);

    GazeMap map((picture.rgb.size() + cv::Size(1, 1)) / kPixelsPerMapCell, 0.0F);
    const double cell_width = static_cast<double>(picture.rgb.cols) / map.cols;
    const double cell_height = static_cast<double>(picture.rgb.rows) / map.rows;
    const auto cells = [](int begin, int end, double cell_size, int count) {
      return cv::Range(cvFloor(begin / cell_size), std::min(cvCeil(end / cell_size), count));
    };
    const cv::Range columns = cells(content_.x, content_.br().x, cell_width, map.cols);
    const cv::Range rows = cells(content_.y, content_.br().y, cell_height, map.rows);
    const cv::Mat spline = sample_spline(knots, across.positions(columns, cell_width, content_.x),
                                         down.positions(rows, cell_height, content_.y));
    cv::Mat(cv::max(spline, 0.0)).copyTo(map(rows, columns));
    return {map};
  }

 private:
  struct GridPoint {
    cv::Point center;
    ByRadius areas;
    std::array<cv::Vec3w, kRadii> contrast;  // In the current picture.
  };

  void place_patches(const Picture& picture, const GridAxis& across, const GridAxis& down) {
    content_ = picture.content;
    discs_ = patch_discs(picture.rgb.rows, viewing_distance_);
    points_.clear();
    for (int y = 0; y < down.points; ++y) {
      for (int x = 0; x < across.points; ++x) {
        GridPoint point{.center = {across.pixel(x), down.pixel(y)}};
        for (int r = 0; r < kRadii; ++r) {
          point.areas[r] = discs_[r].area(point.center, content_.size());
        }
        points_.push_back(point);
      }
    }
  }

  static bool is_contrast(const LearnedFeature& learned) {
    return learned.feature.measure == Measure::kContrast;
  }

  /// One for each grid point. Doubles, since a product of densities can be too small for a float.
  [[nodiscard]] cv::Mat1d feature_scores(std::size_t feature, const cv::Mat3w& bins) const {
    thread_local RowSums<ByRadius> sums;  // Kept, since it is a megabyte.
    const bool contrast = is_contrast(model_.features[feature]);
    if (!contrast) sums.assign(bins, std::cref(tables_[feature]));
    cv::Mat1d scores(1, static_cast<int>(points_.size()));
    for (int i = 0; i < scores.cols; ++i) {
      const ByRadius patches =
          contrast ? contrast_scores(tables_[feature], points_[i]) : pixel_scores(sums, points_[i]);
      scores(i) = model_.combination == Combination::kPatchProduct
                      ? std::accumulate(patches.begin(), patches.end(), 1.0, std::multiplies())
                      : std::accumulate(patches.begin(), patches.end(), 0.0);
    }
    return scores;
  }

  /// One for each grid point, the highest being 1.
  cv::Mat1f total_scores() {
    const std::vector<LearnedFeature>& features = model_.features;
    if (std::ranges::any_of(features, is_contrast)) measure_contrast();
    std::vector<cv::Mat3w> bins(features.size());
    for (std::size_t f = 0; f < features.size(); ++f) {
      if (!is_contrast(features[f])) bins[f] = extractor_.bins(features[f].feature.measure);
    }
    std::vector<cv::Mat1d> scores(features.size());
    parallel_for(
        features.size(), [&](std::size_t f) { scores[f] = feature_scores(f, bins[f]); },
        spare_threads());

    const bool multiply = model_.combination == Combination::kPatchProduct ||
                          model_.combination == Combination::kProduct;
    cv::Mat1d totals(1, static_cast<int>(points_.size()), multiply ? 1.0 : 0.0);
    for (std::size_t f = 0; f < features.size(); ++f) {
      const double weight =
          model_.combination == Combination::kWeightedSum ? features[f].weight : 1;
      totals = multiply ? totals.mul(scores[f]) : totals + weight * scores[f];
    }
    const double highest = cv::norm(totals, cv::NORM_INF);
    cv::Mat1f scaled;
    totals.convertTo(scaled, CV_32F, std::isnormal(highest) ? 1 / highest : 0);
    return scaled;
  }

  void measure_contrast() {
    contrast_.assign(extractor_.colors());
    const auto measure = [&](std::size_t r) {
      for (GridPoint& point : points_) point.contrast[r] = contrast_.bins(discs_[r], point.center);
    };
    parallel_for(kRadii, measure, spare_threads());
  }

  static ByRadius contrast_scores(const DensityTable& table, const GridPoint& point) {
    ByRadius scores{};
    for (int r = 0; r < kRadii; ++r) scores[r] = table(point.contrast[r])[r];
    return scores;
  }

  /// The mean density in each of the four patches.
  [[nodiscard]] ByRadius pixel_scores(const RowSums<ByRadius>& sums, const GridPoint& point) const {
    ByRadius scores{};
    for (int r = 0; r < kRadii; ++r) {
      float sum = 0;
      sums.over(discs_[r], point.center, [&](const ByRadius& after, const ByRadius& before) {
        sum += after[r] - before[r];
      });
      scores[r] = sum / point.areas[r];
    }
    return scores;
  }

  DensityModel model_;
  std::vector<DensityTable> tables_;
  double viewing_distance_;
  FeatureExtractor extractor_;
  cv::Rect content_;
  std::array<Disc, kRadii> discs_;
  std::vector<GridPoint> points_;
  ContrastMeter contrast_;
};

}  // namespace

std::unique_ptr<Predictor> make_predictor(const Model& model, const PredictorContext& context) {
  return std::make_unique<DensityPredictor>(unpack_model(model), context);
}

std::unique_ptr<Predictor> make_built_in_predictor(const PredictorContext& context) {
  return density::make_predictor(parse_model(embedded::density_model()), context);
}

}  // namespace fovea::density
