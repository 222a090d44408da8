find_package(benchmark REQUIRED)

add_executable(stage_benchmark stages.cpp)
target_compile_options(stage_benchmark PRIVATE -O0)
target_link_libraries(stage_benchmark PRIVATE fovea_codec benchmark::benchmark)
