target_sources(fovea_predictor PRIVATE
  density_predictor.cpp
  features.cpp
  histograms.cpp
  model.cpp
  patch.cpp
  spline.cpp
  trainer.cpp)
fovea_embed(fovea_predictor density_model density.model)
