cmake_minimum_required(VERSION 3.25)
project(fovea_examples LANGUAGES CXX)

if(PROJECT_IS_TOP_LEVEL)
  find_package(fovea 0.1 REQUIRED)
endif()

add_executable(encode_file encode_file.cpp)
target_link_libraries(encode_file PRIVATE fovea::fovea)

add_executable(print_offsets print_offsets.cpp)
target_link_libraries(print_offsets PRIVATE fovea::fovea)
