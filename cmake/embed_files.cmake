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
