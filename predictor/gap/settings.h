#pragma once

#include <string>
#include <vector>

namespace fovea::gap {

/// How the gap structure model of Yonetani, Kawashima and Matsuyama (2013) is trained.
struct Settings {
  std::string base = "itti";
  std::string variant = "GSM+E";
  int codebook_size = 0;   ///< For each scale. 0: chosen by cross-validation.
  int gaze_points = 1000;  ///< The most that are drawn from one clip.
  int cell_step = 1;       ///< The model is evaluated at every so many cells each way.
  double ridge = 1;        ///< For Fisher's discriminant, in mean variances. The paper has none.
  bool linear = false;     ///< The map is the discriminant, as in the paper, not its exponential.

  bool operator==(const Settings&) const = default;
};

std::vector<std::string> base_names();
/// The columns of the paper's Table 2.
std::vector<std::string> variant_names();

}  // namespace fovea::gap
