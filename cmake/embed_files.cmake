# Adds to `target` a source file whose `function` returns every file that matches the further arguments, so that
# the program needs no data beside it. CMake runs again when one of them changes, comes or goes.
function(ratecheck_embed target function)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/generated/${function}.cc)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(entries "")
  foreach(file IN LISTS files)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${file})
    file(READ ${file} text)
    string(APPEND entries "{\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "ratecheck/input/files.h"
std::vector<ratecheck::rates::EmbeddedFile> ratecheck::rates::@function@() {
  return {@entries@};
}
]])
  target_sources(${target} PRIVATE ${output})
  # Apart, so that a change to one of the files rebuilds nothing else.
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# The same for one file of any bytes, which `function` returns as a string_view.
function(ratecheck_embed_bytes target function file)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/generated/${function}.cc)
  if(${file} IS_NEWER_THAN ${output})
    file(SIZE ${file} size)
    file(READ ${file} bytes HEX)
    string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
    file(WRITE ${output} "#include <string_view>\nnamespace ratecheck {\n"
      "std::string_view ${function}() { return {\"${bytes}\", ${size}}; }\n}\n")
  endif()
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -w)
endfunction()
