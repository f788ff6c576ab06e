cmake_minimum_required(VERSION 3.25)
project(ratecheck VERSION 0.1.0 DESCRIPTION "Unit tests for convergence rates" LANGUAGES CXX)

option(RATECHECK_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(RATECHECK_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

include(cmake/targets.cmake)
find_package(fmt 9 REQUIRED)
find_package(Boost 1.74 REQUIRED)

add_subdirectory(verify)
add_subdirectory(core)
add_subdirectory(reports)
add_subdirectory(rates)

if(RATECHECK_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
