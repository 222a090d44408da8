#include "predictor/catalog.h"

#include <fmt/format.h>

#include <algorithm>

#include "fovea/shared/fail.h"
#include "predictor/center.h"
#include "predictor/density/density_predictor.h"
#include "predictor/density/trainer.h"
#include "predictor/gap/gap_predictor.h"
#include "predictor/gap/trainer.h"
#include "predictor/gaze/recorded_predictor.h"
#include "predictor/itti/itti.h"
#include "predictor/neural/neural.h"
#include "predictor/region_contrast/region_contrast.h"
#include "predictor/side_by_side.h"
#include "predictor/subband_rarity/subband_rarity.h"

namespace fovea {
namespace {

constexpr std::string_view kDefaultPredictor = "neural";

struct CatalogEntry {
  std::string_view name;
  PredictorMaker built_in;
  // Null for a predictor that learns nothing.
  std::unique_ptr<Predictor> (*from_model)(const Model&, const PredictorContext&) = nullptr;
  std::unique_ptr<Trainer> (*trainer)(std::span<const WatchedClip>,
                                      const TrainingSettings&) = nullptr;
};

template <PredictorMaker make>
std::unique_ptr<Predictor> spread(const PredictorContext& context) {
  return side_by_side(make, context);
}

constexpr CatalogEntry kCatalog[] = {
    {"none", make_flat_predictor},
    {"center", make_center_predictor},
    {"density", density::make_built_in_predictor, density::make_predictor, density::make_trainer},
    {"itti", spread<make_itti_predictor>},
    {"region-contrast", spread<make_region_contrast_predictor>},
    {"subband-rarity", spread<make_subband_rarity_predictor>},
    {"gap", gap::make_built_in_predictor, gap::make_predictor, gap::make_trainer},
    {"neural", make_neural_predictor, load_neural_predictor, make_neural_trainer},
};

const CatalogEntry& catalog_entry(std::string_view name) {
  const auto* entry = std::ranges::find(kCatalog, name, &CatalogEntry::name);
  if (entry == std::end(kCatalog)) {
    fail<UsageError>("no predictor is called '{}'; choose from {}", name,
                     fmt::join(predictor_names(), ", "));
  }
  return *entry;
}

std::unique_ptr<Predictor> load_predictor(const PredictorSettings& settings,
                                          const PredictorContext& context) {
  const std::string bytes = read_model_bytes(settings.model);
  try {
    const Model model = is_model_file(bytes) ? parse_model(bytes) : neural_model(bytes);
    if (!settings.name.empty() && settings.name != model.predictor) {
      fail("the model is for the predictor '{}', not '{}'", model.predictor, settings.name);
    }
    return make_predictor(model, context);
  } catch (const Error& error) {
    fail("{}: {}", settings.model.string(), error.what());
  }
}

}  // namespace

std::vector<std::string> predictor_names() {
  std::vector<std::string> names;
  for (const CatalogEntry& entry : kCatalog) names.emplace_back(entry.name);
  return names;
}

std::unique_ptr<Predictor> make_predictor(const PredictorSettings& settings,
                                          const PredictorContext& context) {
  if (!settings.gaze.empty()) {
    return make_recorded_predictor({settings.gaze, settings.alignment, context.format}, context);
  }
  if (!settings.model.empty()) return load_predictor(settings, context);
  return catalog_entry(settings.name.empty() ? kDefaultPredictor : settings.name).built_in(context);
}

std::unique_ptr<Predictor> make_predictor(const Model& model, const PredictorContext& context) {
  const CatalogEntry& entry = catalog_entry(model.predictor);
  if (entry.from_model == nullptr) fail("the predictor '{}' takes no model", entry.name);
  return entry.from_model(model, context);
}

bool is_trainable(const std::string& name) {
  return catalog_entry(name).trainer != nullptr;
}

std::unique_ptr<Trainer> make_trainer(std::span<const WatchedClip> clips,
                                      const TrainingSettings& settings) {
  if (!is_trainable(settings.predictor)) {
    fail<UsageError>("the predictor '{}' has nothing to train", settings.predictor);
  }
  return catalog_entry(settings.predictor).trainer(clips, settings);
}

Model train_model(std::span<const WatchedClip> clips, const TrainingSettings& settings) {
  return make_trainer(clips, settings)->fit(every_index(clips));
}

}  // namespace fovea
