# The settings that every target of this project shares.

function(ratecheck_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    COMPILE_WARNING_AS_ERROR ${RATECHECK_WERROR})
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion)
  endif()
endfunction()

# A library sees its own headers and those of the libraries that it links, so an include that
# crosses the layers fails to build.
function(ratecheck_add_library name)
  add_library(ratecheck_${name} STATIC ${ARGN})
  add_library(ratecheck::${name} ALIAS ratecheck_${name})
  ratecheck_configure(ratecheck_${name})
  set_target_properties(ratecheck_${name} PROPERTIES
    EXPORT_NAME ${name}
    POSITION_INDEPENDENT_CODE ON)
  target_include_directories(ratecheck_${name}
    PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE src)
endfunction()

# Parsing these headers, and the further ones given, is half the time that most files take to compile.
function(ratecheck_precompile target)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <cmath> <filesystem> <functional> <map> <optional> <set> <span> <string> <variant>
    <vector> <fmt/format.h> ${ARGN})
endfunction()

# For code that only calls the libraries, and would spend longer being optimized than running.
function(ratecheck_optimize_lightly target)
  target_compile_options(${target} PRIVATE $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang>>:-O1>)
endfunction()
