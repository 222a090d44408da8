target_sources(fovea_predictor PRIVATE
  activity.cpp
  cues.cpp
  last_stage.cpp
  network.cpp
  neural.cpp
  moments.cpp
  trainer.cpp)
target_link_libraries(fovea_predictor PRIVATE OpenCV::dnn Eigen3::Eigen)
fovea_embed(fovea_predictor neural_network network.onnx)
fovea_embed(fovea_predictor neural_stage stage.fovea)
