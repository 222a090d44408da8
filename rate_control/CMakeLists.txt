add_library(fovea_rate_control STATIC
  gaze_smoother.cpp
  rate_control.cpp)
target_link_libraries(fovea_rate_control PUBLIC fovea_shared)
