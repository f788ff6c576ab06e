find_package(nlohmann_json 3.10 REQUIRED)

ratecheck_add_library(. Boost::headers nlohmann_json::nlohmann_json PUBLIC ratecheck::verify)
ratecheck_optimize(g ratecheck_reports)

option(RATECHECK_PDF "Write PDF with Cairo, if it is installed" ON)
find_path(RATECHECK_CAIRO_HEADERS cairo-pdf.h PATH_SUFFIXES cairo)
find_library(RATECHECK_CAIRO_LIBRARY cairo)
if(RATECHECK_PDF AND RATECHECK_CAIRO_HEADERS AND RATECHECK_CAIRO_LIBRARY)
  target_compile_definitions(ratecheck_reports PRIVATE RATECHECK_HAS_CAIRO)
  target_include_directories(ratecheck_reports SYSTEM PRIVATE ${RATECHECK_CAIRO_HEADERS})
  target_link_libraries(ratecheck_reports PRIVATE ${RATECHECK_CAIRO_LIBRARY})
endif()
