#include "predictor/neural/neural.h"

#include <utility>

#include "fovea/shared/fail.h"
#include "predictor/neural/last_stage.h"

namespace fovea {

namespace embedded {
std::string_view neural_network();
std::string_view neural_stage();
}  // namespace embedded

namespace {

class NeuralPredictor : public Predictor {
 public:
  NeuralPredictor(const Model& model, const PredictorContext& context)
      : weights_(model.array("stage", kStageWeights)),
        stream_(neural_network_of(model), context.format.fps, context.causal) {}

  [[nodiscard]] int picture_side() const override { return kNetworkSide; }
  [[nodiscard]] bool looks_ahead() const override { return true; }

  std::vector<GazeMap> push(const Picture& picture) override {
    return maps_of(stream_.push(picture));
  }

  std::vector<GazeMap> finish() override { return maps_of(stream_.finish()); }

 private:
  [[nodiscard]] std::vector<GazeMap> maps_of(const std::vector<Moment>& moments) const {
    std::vector<GazeMap> maps;
    for (const Moment& moment : moments) {
      const cv::Mat1f density = apply_stage(weights_, gather_cues(moment));
      if (!cv::checkRange(density)) fail("the model is damaged: its weights overflow");
      GazeMap& map = maps.emplace_back(moment.past.nearest.size(), 0.0F);
      density.reshape(1, moment.content.height).copyTo(map(moment.content));
    }
    return maps;
  }

  std::vector<float> weights_;
  MomentStream stream_;
};

}  // namespace

Model neural_model() {
  return parse_model(embedded::neural_stage());
}

Model neural_model(std::string onnx) {
  Model model = neural_model();
  model.labels["network"] = std::move(onnx);
  return model;
}

std::string_view neural_network_of(const Model& model) {
  const auto own = model.labels.find("network");
  return own != model.labels.end() ? own->second : embedded::neural_network();
}

std::unique_ptr<Predictor> make_neural_predictor(const PredictorContext& context) {
  return load_neural_predictor(neural_model(), context);
}

std::unique_ptr<Predictor> load_neural_predictor(const Model& model,
                                                 const PredictorContext& context) {
  return std::make_unique<NeuralPredictor>(model, context);
}

}  // namespace fovea
