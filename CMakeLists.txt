cmake_minimum_required(VERSION 3.22)
project(ratecheck VERSION 0.2.0 DESCRIPTION "Unit tests for convergence rates" LANGUAGES CXX)

# Inside another project the default is the verify library alone, which needs only fmt and Boost.
string(COMPARE NOTEQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_subproject)
option(RATECHECK_VERIFY_ONLY "Build only the verify library and its matchers" ${is_subproject})
option(RATECHECK_TESTS "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(RATECHECK_INSTALL "Generate the install rules" ${PROJECT_IS_TOP_LEVEL})
option(RATECHECK_PDF "Write PDF, if Cairo and the font DejaVu Sans are installed" ON)
option(RATECHECK_UNITY "Compile each target as one file, which is much faster" ON)
option(RATECHECK_WERROR "Treat compiler warnings as errors" OFF)
option(RATECHECK_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
  if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER "")
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

if(RATECHECK_SANITIZE)
  string(APPEND CMAKE_CXX_FLAGS " -fsanitize=address,undefined -fno-sanitize-recover=all")
  # With these checks, Highway's emulated vectors take eight minutes to compile. Its scalar target
  # stands in, as it does under GCC.
  add_compile_definitions(HWY_BROKEN_EMU128=1)
endif()
# Each instruction set is one more copy of every kernel. Processors without AVX2, from before 2013,
# get the scalar one.
add_compile_definitions("HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4)")

# Under pip in a conda environment, CMake would mix the system's headers with that one's libraries.
if(SKBUILD AND EXISTS "${Python_ROOT_DIR}/conda-meta")
  list(APPEND CMAKE_PREFIX_PATH "${Python_ROOT_DIR}")
endif()

include(cmake/targets.cmake)
include(cmake/add_claims.cmake)
include(cmake/embed_files.cmake)
include(cmake/dependencies.cmake)

add_subdirectory(verify)
if(NOT RATECHECK_VERIFY_ONLY)
  add_subdirectory(core)
  if(RATECHECK_SANITIZE)
    # Checks of scope keep every vector in memory, and the kernels would not finish.
    foreach(room IN ITEMS language engine solvers models)
      target_compile_options(ratecheck_${room} PRIVATE -O1 -fno-sanitize-address-use-after-scope)
    endforeach()
    target_compile_options(ratecheck_verify PRIVATE -O1)
  endif()
  add_subdirectory(reports)
  add_subdirectory(rates)
  if(RATECHECK_TESTS)
    enable_testing()
    add_subdirectory(docs/examples)
    add_subdirectory(tests)
  endif()
endif()
if(RATECHECK_INSTALL)
  include(cmake/package.cmake)
endif()
