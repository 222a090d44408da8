#pragma once

#include <string>
#include <vector>

#include "predictor/predictor.h"

namespace fovea::density {

inline constexpr int kLeastPictureSide = 32;
inline constexpr int kMostPictureSide = 1080;

/// The choices in training Johannesson's model. The defaults give the model of his section 5.1.
struct Settings {
  std::vector<std::string> features;    ///< By name. Empty: all nine.
  std::string combination = "product";  ///< One of combination_names().
  std::vector<double> weights;  ///< One for each feature in use. Empty: its score in training.
  int picture_side = kDefaultPictureSide;

  bool operator==(const Settings&) const = default;
};

}  // namespace fovea::density
