# Writes a source file that holds every claim file under `folder`, so that the program needs no
# data beside it. CMake runs again when one of them changes, comes or goes.
function(ratecheck_embed_claims folder output)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.toml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(entries "")
  foreach(file IN LISTS files)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${file})
    file(READ ${file} text)
    string(APPEND entries "{\"${name}\", R\"claim_file(${text})claim_file\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include "claims/catalog.h"
std::vector<ratecheck::rates::EmbeddedFile> ratecheck::rates::EmbeddedClaimFiles() {
  return {@entries@};
}
]])
endfunction()
