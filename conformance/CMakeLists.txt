pkg_check_modules(libde265 REQUIRED IMPORTED_TARGET libde265)

fovea_test(media_conformance
  decoders_test.cpp
  picture_test.cpp
  streams_test.cpp
  timing_test.cpp)
target_link_libraries(media_conformance PRIVATE PkgConfig::libde265)

fovea_test(validation_conformance validation_values_test.cpp)
