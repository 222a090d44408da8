add_library(fovea_tools STATIC
  analysis/calibration.cpp
  analysis/feature_analysis.cpp
  analysis/histogram_tests.cpp
  batch.cpp
  cli/console.cpp
  corpus.cpp
  heat_map.cpp
  quality/arm_result.cpp
  quality/bd_rate.cpp
  quality/comparison.cpp
  quality/frame_errors.cpp
  quality/ladder.cpp
  quality/measurement.cpp
  quality/pairing.cpp
  quality/scorer.cpp
  quality/test_clips.cpp
  quality/trial.cpp
  quality/trial_summary.cpp
  report/chart.cpp
  report/equal_rate.cpp
  report/html.cpp
  report/page.cpp
  report/reports.cpp
  report/stills.cpp
  statistics.cpp
  table.cpp
  validation/contest.cpp
  validation/frame_judge.cpp
  validation/saliency_metrics.cpp
  validation/score_tables.cpp
  validation/spotlight.cpp
  validation/validation.cpp)
fovea_embed(fovea_tools report_script report/report.js)
fovea_embed(fovea_tools report_style report/report.css)
target_include_directories(fovea_tools SYSTEM PRIVATE ${BOOST_MATH_INCLUDE_DIR})
target_link_libraries(fovea_tools PUBLIC fovea_codec nlohmann_json::nlohmann_json)

add_executable(fovea_program
  cli/calibrate.cpp
  cli/command.cpp
  cli/compare.cpp
  cli/encode.cpp
  cli/encode_flags.cpp
  cli/encode_report.cpp
  cli/join.cpp
  cli/ladder_flags.cpp
  cli/main.cpp
  cli/measure.cpp
  cli/piece.cpp
  cli/predict.cpp
  cli/predictor_flags.cpp
  cli/self_description.cpp
  cli/split.cpp
  cli/table_output.cpp
  cli/train.cpp
  cli/training_flags.cpp
  cli/trial.cpp
  cli/validate.cpp)
target_compile_definitions(fovea_program PRIVATE FOVEA_VERSION="${PROJECT_VERSION}")
target_link_libraries(fovea_program PRIVATE fovea_tools CLI11::CLI11)
set_target_properties(fovea_program PROPERTIES
  OUTPUT_NAME fovea
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
  UNITY_BUILD_BATCH_SIZE 0)  # CLI11 is then read once.
# Nothing in the command line's own code is hot, and it takes long to optimize.
target_compile_options(fovea_program PRIVATE $<$<CONFIG:Release>:-O0>)
