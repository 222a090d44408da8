# libfovea is linked from the objects that the program is made of, so nothing is compiled twice.
add_library(fovea SHARED $<TARGET_OBJECTS:fovea_codec>)
add_library(fovea::fovea ALIAS fovea)
target_link_libraries(fovea PRIVATE fovea_codec)
target_compile_features(fovea INTERFACE cxx_std_17)
target_sources(fovea INTERFACE FILE_SET HEADERS BASE_DIRS include FILES
  include/fovea/encode.h
  include/fovea/error.h
  include/fovea/foveator.h
  include/fovea/settings.h)

set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
target_link_options(fovea PRIVATE LINKER:--version-script=${exports} LINKER:--gc-sections
                    LINKER:--as-needed)
set_target_properties(fovea PROPERTIES
  LINK_DEPENDS ${exports}
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})  # Until 1.0 each may break the ABI.
