add_library(fovea_codec STATIC
  av.cpp
  file_handle.cpp
  filter_graph.cpp
  gaze_stage.cpp
  input/conformer.cpp
  input/decoder.cpp
  input/demuxer.cpp
  input/error_log.cpp
  input/timeline.cpp
  map_video.cpp
  output/output_format.cpp
  pending_file.cpp
  picture_reader.cpp
  settings_check.cpp
  thread_budget.cpp
  video_files.cpp
  video_reader.cpp
  video_size.cpp
  video_writer.cpp)
target_link_libraries(fovea_codec
  PUBLIC fovea_predictor PkgConfig::libav
  PRIVATE PkgConfig::x265 ZLIB::ZLIB nlohmann_json::nlohmann_json)
