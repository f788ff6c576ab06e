# The settings that every target of this project shares.

# Most of a file's time goes into the headers that it shares with its neighbours, so a target is
# compiled as one file.
function(ratecheck_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    CXX_SCAN_FOR_MODULES OFF
    UNITY_BUILD ${RATECHECK_UNITY}
    UNITY_BUILD_BATCH_SIZE 0)
  # Warnings and the checks of format strings take time, and tell a user nothing.
  if(RATECHECK_WERROR)
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Werror)
  else()
    target_compile_definitions(${target} PRIVATE FMT_CONSTEVAL= FMT_USE_CONSTEVAL=0)
  endif()
  if(RATECHECK_UNITY AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # GCC would spend a tenth of its time collecting garbage, to save a quarter of its memory.
    target_compile_options(${target} PRIVATE -pipe --param=ggc-min-heapsize=1048576)
  endif()
endfunction()

# Makes a library of folder/src, named as the folder is. It sees its own headers and the public ones
# of the libraries that it links, so an include of any other fails to build.
function(ratecheck_add_library folder)
  cmake_path(ABSOLUTE_PATH folder NORMALIZE)
  string(REGEX REPLACE "/$" "" folder "${folder}")
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/src/*.cc)
  add_library(ratecheck_${name} STATIC ${sources})
  add_library(ratecheck::${name} ALIAS ratecheck_${name})
  ratecheck_configure(ratecheck_${name})
  set_target_properties(ratecheck_${name} PROPERTIES
    EXPORT_NAME ${name}
    POSITION_INDEPENDENT_CODE ON)
  target_include_directories(ratecheck_${name}
    PUBLIC $<BUILD_INTERFACE:${folder}/include>
    PRIVATE ${folder}/src)
  target_link_libraries(ratecheck_${name} PRIVATE fmt::fmt ${ARGN})
endfunction()

# For code that would spend longer being optimized at -O3 than running.
function(ratecheck_optimize level)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE
      $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-O${level}>)
  endforeach()
endfunction()
