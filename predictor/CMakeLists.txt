add_library(fovea_predictor STATIC
  catalog.cpp
  center.cpp
  model_file.cpp
  scene_analyzer.cpp
  side_by_side.cpp)
target_link_libraries(fovea_predictor PUBLIC fovea_shared PRIVATE OpenCV::video ZLIB::ZLIB)

add_subdirectory(density)
add_subdirectory(gap)
add_subdirectory(gaze)
add_subdirectory(itti)
add_subdirectory(neural)
add_subdirectory(region_contrast)
add_subdirectory(subband_rarity)
