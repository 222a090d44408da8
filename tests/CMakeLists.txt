find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

add_library(fovea_test_support STATIC support/support.cpp support/video.cpp)
target_compile_definitions(fovea_test_support PRIVATE FOVEA_PROGRAM="$<TARGET_FILE:fovea_program>")
target_compile_options(fovea_test_support PUBLIC -O0)
target_link_libraries(fovea_test_support
  PUBLIC fovea_tools GTest::gmock GTest::gtest_main rapidcheck)

# fovea_test(NAME SOURCES...) adds a test program. Property tests start from a fixed seed.
function(fovea_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE fovea_test_support)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1")
endfunction()

fovea_test(predictor_tests
  predictor/gap/gap_test.cpp
  predictor/gap/formulas_test.cpp
  predictor/gaze/eye_movement_test.cpp
  predictor/gaze/recording_test.cpp
  predictor/model_file_test.cpp
  predictor/neural_test.cpp
  predictor/saliency_test.cpp
  predictor/scene_analyzer_test.cpp)
target_link_libraries(predictor_tests PRIVATE ZLIB::ZLIB)

fovea_test(encoding_tests
  codec/foveation_test.cpp
  codec/job_test.cpp
  codec/pipeline_test.cpp
  codec/rate_test.cpp
  codec/timeline_test.cpp
  rate_control/rate_control_test.cpp
  tools/encode_test.cpp)
target_compile_definitions(encoding_tests PRIVATE FOVEA_TEST_FILES="${CMAKE_CURRENT_SOURCE_DIR}/files")

fovea_test(research_tests
  predictor/density/density_test.cpp
  predictor/density/plain_density.cpp
  tools/research_commands_test.cpp
  tools/validation_test.cpp)

fovea_test(measuring_tests
  tools/ladder_commands_test.cpp
  tools/measure_test.cpp
  tools/quality_test.cpp)

fovea_test(package_tests
  codec/library_test.cpp
  tools/self_description_test.cpp)
target_compile_definitions(package_tests PRIVATE
  FOVEA_LIBRARY="$<TARGET_FILE:fovea>"
  FOVEA_ENCODE_EXAMPLE="$<TARGET_FILE:encode_file>")
