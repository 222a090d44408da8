target_sources(fovea_predictor PRIVATE
  alignment.cpp
  bids.cpp
  cells.cpp
  eye_movement.cpp
  eyelink.cpp
  gaze_file.cpp
  recorded_predictor.cpp
  recording.cpp
  table_layout.cpp
  table_reader.cpp
  text_lines.cpp)
target_link_libraries(fovea_predictor PRIVATE nlohmann_json::nlohmann_json)
