#include "tools/quality/frame_errors.h"

#include <cstdint>
#include <vector>

#include "fovea/shared/fail.h"

namespace fovea {
namespace {

constexpr double kCellPixels = kErrorCell * kErrorCell;

/// Sums over each cell of one row of cells, of the source s and the error e = coded - s.
struct CellSums {
  explicit CellSums(int cells) : source(cells), error(cells), energy(cells), squared(cells) {}
  std::vector<double> source;
  std::vector<double> error;
  std::vector<double> energy;  ///< Of source * coded.
  std::vector<double> squared;
};

// Wide enough for a column of a cell, and for a cell's products, at 12 bits. A damaged file may
// hold larger samples, so the products are added without a sign, which may wrap.
using ColumnSum = std::int16_t;
using ProductSum = std::uint32_t;

ProductSum sample_product(ColumnSum first, ColumnSum second) {
  return first * second;
}

/// Sums down the columns first, which vectorizes, and then across.
template <typename Pixel>
class CellAdder {
 public:
  explicit CellAdder(int width) : source_(width), error_(width), energy_(width), squared_(width) {}

  void add(const cv::Mat& source, const cv::Mat& coded, int top, CellSums& sums) {
    const auto* s = source.ptr<Pixel>(top);
    const auto* c = coded.ptr<Pixel>(top);
    const std::size_t s_step = source.step1();
    const std::size_t c_step = coded.step1();
    ColumnSum* source_sum = source_.data();
    ColumnSum* error_sum = error_.data();
    ProductSum* energy = energy_.data();
    ProductSum* squared = squared_.data();
    const std::size_t width = source_.size();
#pragma omp simd
    for (std::size_t x = 0; x < width; ++x) {
      const ColumnSum s0 = s[x], s1 = s[x + s_step], s2 = s[x + 2 * s_step], s3 = s[x + 3 * s_step];
      const ColumnSum c0 = c[x], c1 = c[x + c_step], c2 = c[x + 2 * c_step], c3 = c[x + 3 * c_step];
      const ColumnSum e0 = c0 - s0, e1 = c1 - s1, e2 = c2 - s2, e3 = c3 - s3;
      source_sum[x] = s0 + s1 + s2 + s3;
      error_sum[x] = e0 + e1 + e2 + e3;
      energy[x] = sample_product(s0, c0) + sample_product(s1, c1) + sample_product(s2, c2) +
                  sample_product(s3, c3);
      squared[x] = sample_product(e0, e0) + sample_product(e1, e1) + sample_product(e2, e2) +
                   sample_product(e3, e3);
    }
    add_across(source_sum, sums.source);
    add_across(error_sum, sums.error);
    add_across(energy, sums.energy);
    add_across(squared, sums.squared);
  }

 private:
  template <typename Sum>
  static void add_across(const Sum* columns, std::vector<double>& cells) {
    double* out = cells.data();
    const std::size_t count = cells.size();
#pragma omp simd
    for (std::size_t i = 0; i < count; ++i) {
      out[i] = static_cast<std::int32_t>(columns[4 * i] + columns[4 * i + 1] + columns[4 * i + 2] +
                                         columns[4 * i + 3]);
    }
  }

  std::vector<ColumnSum> source_;
  std::vector<ColumnSum> error_;
  std::vector<ProductSum> energy_;
  std::vector<ProductSum> squared_;
};

/// Wang et al. (2004) on unweighted 8x8 windows, with the constants of x264 and ffmpeg. Written in
/// the error, each factor is n / (n + difference), which is exactly 1 for equal pictures.
void ssim_row(const CellSums& above, const CellSums& below, double peak, float* ssim, int windows) {
  const double c1 = 0.01 * 0.01 * peak * peak * 64;
  const double c2 = 0.03 * 0.03 * peak * peak * 64 * 63;
  const auto window = [](const std::vector<double>& top, const std::vector<double>& bottom, int x) {
    return top[x] + top[x + 1] + bottom[x] + bottom[x + 1];
  };
#pragma omp simd
  for (int x = 0; x < windows; ++x) {
    const double source = window(above.source, below.source, x);
    const double error = window(above.error, below.error, x);
    const double means = source * (source + error);
    const double luminance = 2 * means + c1;
    const double structure = 2 * (64 * window(above.energy, below.energy, x) - means) + c2;
    const double error_variance = 64 * window(above.squared, below.squared, x) - error * error;
    ssim[x] = luminance * structure / ((luminance + error * error) * (structure + error_variance));
  }
}

template <typename Pixel>
FrameErrors compare_cells(const cv::Mat& source, const cv::Mat& coded, double peak) {
  const cv::Size cells(source.cols / kErrorCell, source.rows / kErrorCell);
  FrameErrors errors{.squared = cv::Mat1f(cells),
                     .signed_mean = cv::Mat1f(cells),
                     .ssim = cv::Mat1f(cells - cv::Size(1, 1))};
  const double level = 255 / peak;
  CellAdder<Pixel> adder(cells.width * kErrorCell);
  CellSums above(cells.width);
  CellSums sums(cells.width);
  for (int y = 0; y < cells.height; ++y) {
    adder.add(source, coded, y * kErrorCell, sums);
    float* squared = errors.squared[y];
    float* signed_mean = errors.signed_mean[y];
#pragma omp simd
    for (int x = 0; x < cells.width; ++x) {
      squared[x] = sums.squared[x] * (level * level / kCellPixels);
      signed_mean[x] = sums.error[x] * (level / kCellPixels);
    }
    if (y > 0) ssim_row(above, sums, peak, errors.ssim[y - 1], errors.ssim.cols);
    std::swap(above, sums);
  }
  return errors;
}

}  // namespace

FrameErrors compare_luma(const cv::Mat& source, const cv::Mat& coded, int depth) {
  if (std::min(source.cols, source.rows) < 2 * kErrorCell) {
    fail("a picture of {}x{} is too small to measure", source.cols, source.rows);
  }
  const double peak = (1 << depth) - 1;
  FrameErrors errors = source.depth() == CV_8U ? compare_cells<std::uint8_t>(source, coded, peak)
                                               : compare_cells<std::uint16_t>(source, coded, peak);
  const bool ragged = errors.squared.size() * kErrorCell != source.size();
  errors.mse = ragged ? plane_mse(source, coded, depth) : cv::mean(errors.squared)[0];
  return errors;
}

double plane_mse(const cv::Mat& source, const cv::Mat& coded, int depth) {
  const double level = 255.0 / ((1 << depth) - 1);
  return cv::norm(source, coded, cv::NORM_L2SQR) * level * level / source.total();
}

}  // namespace fovea
