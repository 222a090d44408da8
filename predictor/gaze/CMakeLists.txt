target_sources(fovea_predictor PRIVATE
  eye_movement.cpp
  recorded_predictor.cpp
  recording.cpp)
