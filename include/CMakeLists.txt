add_library(fovea_shared INTERFACE)
target_include_directories(fovea_shared INTERFACE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR})
target_link_libraries(fovea_shared INTERFACE OpenCV::core OpenCV::imgproc fmt::fmt
                      OpenMP::OpenMP_CXX Threads::Threads)
