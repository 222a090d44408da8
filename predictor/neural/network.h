#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "fovea/shared/gaze_map.h"

namespace fovea {

/// The short side of the pictures that the network is run on.
inline constexpr int kNetworkSide = 224;

/// An ONNX network from a picture to its gaze density; docs/neural.md gives the contract.
class SaliencyNetwork {
 public:
  /// Loads a copy for each picture that is to be run at once. Throws if OpenCV cannot load it.
  SaliencyNetwork(std::string_view onnx, std::size_t copies);
  ~SaliencyNetwork();

  [[nodiscard]] std::size_t copies() const { return runners_.size(); }

  /// A map of mean 1 for each RGB picture, on the network's own grid. There are at most `copies`
  /// pictures. Throws if the network breaks the contract.
  std::vector<GazeMap> run(std::span<const cv::Mat3b> pictures);

 private:
  class Runner;

  std::vector<std::unique_ptr<Runner>> runners_;
};

}  // namespace fovea
