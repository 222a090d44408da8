#include "predictor/neural/network.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/dnn.hpp>
#include <utility>

#include "fovea/shared/fail.h"
#include "predictor/parallel.h"

namespace fovea {
namespace {

/// Of five sizes that cost about the same, the closest in shape. Each holds a multiple of four
/// 32x32 blocks: OpenCV sums any left over in an order that depends on the number of threads.
cv::Size network_input_size(cv::Size picture) {
  const cv::Size sizes[] = {{256, 256}, {320, 256}, {384, 224}, {448, 192}, {512, 160}};
  const double length = std::abs(std::log(picture.aspectRatio()));
  const cv::Size size = std::ranges::min(sizes, {}, [&](cv::Size candidate) {
    return std::abs(std::log(candidate.aspectRatio()) - length);
  });
  return picture.width >= picture.height ? size : cv::Size(size.height, size.width);
}

/// OpenCV's messages run over several lines, with a quoting mark on each.
std::string opencv_reason(const cv::Exception& error) {
  const std::size_t start = std::min(error.err.find_first_not_of("> "), error.err.size());
  return error.err.substr(start, error.err.find('\n') - start);
}

GazeMap density_from_output(const cv::Mat& output) {
  const int rows = output.dims < 2 ? 0 : output.size[output.dims - 2];
  const int columns = output.dims < 2 ? 0 : output.size[output.dims - 1];
  if (output.type() != CV_32F || std::min(rows, columns) < 2 ||
      output.total() != static_cast<std::size_t>(rows) * columns) {
    fail("the network's output is not one map of shape 1x1xHxW");
  }
  GazeMap map = output.reshape(1, {rows, columns}).clone();
  if (!cv::checkRange(map, true, nullptr, 0, std::numeric_limits<float>::max())) {
    fail("the network's output is not a density: it holds a negative or infinite value");
  }
  cv::normalize(map, map, 1, 0, cv::NORM_INF);
  return with_unit_mean(map);
}

}  // namespace

class SaliencyNetwork::Runner {
 public:
  explicit Runner(std::string_view onnx) {
    // OpenCV would print what it also throws.
    cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
    try {
      net_ = cv::dnn::readNetFromONNX(onnx.data(), onnx.size());
    } catch (const cv::Exception& error) {
      fail("neither a fovea model nor an ONNX network that OpenCV loads: {}", opencv_reason(error));
    }
  }

  GazeMap run(const cv::Mat3b& picture) {
    try {
      net_.setInput(cv::dnn::blobFromImage(picture, 1.0 / 255, network_input_size(picture.size())));
      return density_from_output(net_.forward());
    } catch (const cv::Exception& error) {
      const cv::Size size = network_input_size(picture.size());
      fail("the network does not run on an input of 1x3x{}x{}: {}", size.height, size.width,
           opencv_reason(error));
    }
  }

 private:
  cv::dnn::Net net_;
};

SaliencyNetwork::SaliencyNetwork(std::string_view onnx, std::size_t copies) : runners_(copies) {
  parallel_for(copies, [&](std::size_t i) { runners_[i] = std::make_unique<Runner>(onnx); });
}

SaliencyNetwork::~SaliencyNetwork() = default;

std::vector<GazeMap> SaliencyNetwork::run(std::span<const cv::Mat3b> pictures) {
  std::vector<GazeMap> maps(pictures.size());
  parallel_for(pictures.size(), [&](std::size_t i) { maps[i] = runners_.at(i)->run(pictures[i]); });
  return maps;
}

}  // namespace fovea
