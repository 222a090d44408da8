#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "fovea/shared/gaze_map.h"

namespace fovea {

/// The short side of the pictures that the network is run on.
inline constexpr int kNetworkSide = 224;

/// An ONNX network from a picture to its gaze density; docs/neural.md gives the contract.
class SaliencyNetwork {
 public:
  /// Throws if OpenCV cannot load it.
  explicit SaliencyNetwork(std::string onnx);
  ~SaliencyNetwork();

  /// A map of mean 1 for each RGB picture, on the network's own grid. The pictures are shared out
  /// over threads. Throws if the network breaks the contract.
  std::vector<GazeMap> run(std::span<const cv::Mat3b> pictures);

 private:
  class Runner;

  std::string onnx_;
  std::vector<std::unique_ptr<Runner>> runners_;  // One for each picture of a call.
};

}  // namespace fovea
