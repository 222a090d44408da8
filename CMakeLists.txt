cmake_minimum_required(VERSION 3.25)
project(fovea VERSION 0.1.1 DESCRIPTION "Foveated HEVC encoder" LANGUAGES CXX)

option(FOVEA_TESTS "Build the tests" OFF)
option(FOVEA_FUZZ "Build the libFuzzer targets; needs clang" OFF)
option(FOVEA_WERROR "Treat compiler warnings as errors" OFF)
set(FOVEA_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)  # Static libraries need not wait for each other.

# Most of the compiler's time goes on the libraries' headers, so sources are compiled in batches.
# A compiler cache does better with single files.
if(NOT DEFINED CMAKE_UNITY_BUILD AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_UNITY_BUILD ON)
endif()
set(CMAKE_UNITY_BUILD_BATCH_SIZE 20 CACHE STRING "Sources in a batch; 0 is a whole target")

add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers
                    $<$<BOOL:${FOVEA_WERROR}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict)  # GCC bug 105329: false alarms inside std::string.
elseif(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_compile_options(-Wno-pass-failed)  # "omp simd" is only a hint.
endif()
if(FOVEA_FUZZ)
  set(FOVEA_SANITIZE address,undefined)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()
if(FOVEA_SANITIZE)
  add_compile_options(-fsanitize=${FOVEA_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${FOVEA_SANITIZE})
endif()

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)

add_subdirectory(include)
add_subdirectory(predictor)
add_subdirectory(rate_control)
add_subdirectory(codec)
add_subdirectory(tools)
if(FOVEA_SANITIZE)
  # Optimizing instrumented code is slow, and these two leave the heavy work to others.
  target_compile_options(fovea_codec PRIVATE -O0)
  target_compile_options(fovea_program PRIVATE -O0)
endif()

include(cmake/library.cmake)
include(cmake/package.cmake)

if(FOVEA_FUZZ)
  add_subdirectory(tests/fuzz)
endif()
if(FOVEA_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tools/benchmark)
  add_subdirectory(tests)
  add_subdirectory(conformance)
endif()
