target_sources(fovea_predictor PRIVATE
  recorded_predictor.cpp
  recording.cpp)
