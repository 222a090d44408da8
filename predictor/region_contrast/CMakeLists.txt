target_sources(fovea_predictor PRIVATE
  region_contrast.cpp
  segmentation.cpp)
