add_library(fovea_rate_control STATIC
  rate_control.cpp
  shot_smoother.cpp)
target_link_libraries(fovea_rate_control PUBLIC fovea_shared)
