target_sources(fovea_predictor PRIVATE
  base.cpp
  fisher.cpp
  gap_predictor.cpp
  model.cpp
  nmf.cpp
  samples.cpp
  structure.cpp
  trainer.cpp
  window.cpp)
target_link_libraries(fovea_predictor PRIVATE Eigen3::Eigen)
# Eigen's own threads would split sums by their number, and results would then depend on it.
target_compile_definitions(fovea_predictor PRIVATE EIGEN_DONT_PARALLELIZE)
fovea_embed(fovea_predictor gap_model gap.model)
