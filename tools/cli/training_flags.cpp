#include "tools/cli/training_flags.h"

#include "predictor/density/model.h"
#include "tools/cli/predictor_flags.h"

namespace fovea {
namespace {

void add_density_flags(Command& command, density::Settings& settings) {
  std::vector<std::string> names;
  names.reserve(density::kFeatures.size());
  for (const density::Feature& feature : density::kFeatures) names.emplace_back(feature.name);
  command.option("--features", settings.features, "density: only these features")
      .choices(names)
      .comma_separated();
  command.option("--combine", settings.combination, "density: how feature scores are joined")
      .choices(density::combination_names());
  command.option("--weights", settings.weights, "density: each feature's, in the weighted sum")
      .comma_separated();
  command.option("--picture-side", settings.picture_side,
                 "density: the short side, in pixels, of the pictures that it measures");
}

void add_gap_flags(Command& command, gap::Settings& settings) {
  command.option("--base", settings.base, "gap: the saliency model that it builds on")
      .choices(gap::base_names());
  command.option("--variant", settings.variant, "gap: which of its paper's five methods")
      .choices(gap::variant_names());
  command.option("--codebook-size", settings.codebook_size,
                 "gap: primitives for each scale; by default, chosen by cross-validation");
  command.option("--gaze-points", settings.gaze_points, "gap: the most to learn from in one clip");
  command.option("--cell-step", settings.cell_step,
                 "gap: evaluate every Nth cell each way and interpolate, which is quicker");
  command.option("--ridge", settings.ridge, "gap: steadies Fisher's discriminant; 0 in its paper");
  command.flag("--linear", settings.linear,
               "gap: give the discriminant as the map, as its paper does, not its exponential");
}

}  // namespace

void add_training_flags(Command& command, TrainingSettings& settings) {
  command.option("--seed", settings.seed, "The same seed gives the same model");
  command.option("--network", settings.network,
                 "For neural: an ONNX network to use instead of the built-in one");
  add_viewing_distance_flag(command, settings.viewing_distance);
  add_density_flags(command, settings.density);
  add_gap_flags(command, settings.gap);
}

bool shapes_a_model(const TrainingSettings& settings) {
  return settings.density != density::Settings() || settings.gap != gap::Settings();
}

}  // namespace fovea
