#include "predictor/region_contrast/segmentation.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

namespace fovea {
namespace {

// Edge weights are rounded to this many steps per Lab unit, so that counting can sort them.
constexpr float kWeightSteps = 32;

struct PixelEdge {
  int from;
  int to;
  int steps;
};

/// Joins each pixel to its eight neighbours. The lightest edge comes first.
std::vector<PixelEdge> sorted_edges(const cv::Mat3f& lab) {
  std::vector<PixelEdge> edges;
  edges.reserve(4 * lab.total());
  int heaviest = 0;
  for (int y = 0; y < lab.rows; ++y) {
    for (int x = 0; x < lab.cols; ++x) {
      const auto join = [&](int to_x, int to_y) {
        if (to_x < 0 || to_x == lab.cols || to_y == lab.rows) return;
        const cv::Vec3f change = lab(y, x) - lab(to_y, to_x);
        const int steps = cvRound(kWeightSteps * std::sqrt(change.dot(change)));
        edges.push_back({y * lab.cols + x, to_y * lab.cols + to_x, steps});
        heaviest = std::max(heaviest, steps);
      };
      join(x + 1, y);
      for (int to_x = x - 1; to_x <= x + 1; ++to_x) join(to_x, y + 1);
    }
  }
  std::vector<int> place(heaviest + 2);
  for (const PixelEdge& edge : edges) ++place[edge.steps + 1];
  std::partial_sum(place.begin(), place.end(), place.begin());
  std::vector<PixelEdge> sorted(edges.size());
  for (const PixelEdge& edge : edges) sorted[place[edge.steps]++] = edge;
  return sorted;
}

class PixelForest {
 public:
  explicit PixelForest(std::size_t pixels) : parents_(pixels), sizes_(pixels, 1) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  int root(int pixel) {
    while (parents_[pixel] != pixel) {
      parents_[pixel] = parents_[parents_[pixel]];
      pixel = parents_[pixel];
    }
    return pixel;
  }

  /// Takes two different roots and returns the one that remains.
  int merge(int a, int b) {
    if (sizes_[a] < sizes_[b]) std::swap(a, b);
    parents_[b] = a;
    sizes_[a] += sizes_[b];
    return a;
  }

  [[nodiscard]] int size(int root_pixel) const { return sizes_[root_pixel]; }

 private:
  std::vector<int> parents_;
  std::vector<int> sizes_;
};

}  // namespace

PixelLabels segment_picture(const cv::Mat3f& lab, float scale, int least_pixels) {
  PixelForest forest(lab.total());
  // For each region, its heaviest inner edge plus k over its size.
  std::vector<float> tolerance(lab.total(), scale);
  std::vector<PixelEdge> borders;
  for (const PixelEdge& edge : sorted_edges(lab)) {
    const int a = forest.root(edge.from);
    const int b = forest.root(edge.to);
    if (a == b) continue;
    const float weight = edge.steps / kWeightSteps;
    if (weight <= std::min(tolerance[a], tolerance[b])) {
      const int merged = forest.merge(a, b);
      tolerance[merged] = weight + scale / forest.size(merged);
    } else {
      borders.push_back(edge);
    }
  }
  for (const PixelEdge& edge : borders) {
    const int a = forest.root(edge.from);
    const int b = forest.root(edge.to);
    if (a != b && std::min(forest.size(a), forest.size(b)) < least_pixels) forest.merge(a, b);
  }

  PixelLabels regions{cv::Mat1i(lab.size())};
  std::vector<int> label_of_root(lab.total(), -1);
  int pixel = 0;
  for (int& label : regions.of_pixel) {
    int& root_label = label_of_root[forest.root(pixel++)];
    if (root_label < 0) root_label = regions.count++;
    label = root_label;
  }
  return regions;
}

}  // namespace fovea
