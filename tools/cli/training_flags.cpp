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

}  // namespace

void add_training_flags(Command& command, TrainingSettings& settings) {
  command.option("--seed", settings.seed, "The same seed gives the same model");
  command.option("--network", settings.network,
                 "For neural: an ONNX network to use instead of the built-in one");
  add_viewing_distance_flag(command, settings.viewing_distance);
  add_density_flags(command, settings.density);
}

bool shapes_a_model(const TrainingSettings& settings) {
  return settings.density != density::Settings();
}

}  // namespace fovea
