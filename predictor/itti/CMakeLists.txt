target_sources(fovea_predictor PRIVATE
  feature_pyramids.cpp
  itti.cpp)
