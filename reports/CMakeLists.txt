ratecheck_add_library(. Boost::headers nlohmann_json::nlohmann_json PUBLIC ratecheck::verify)
ratecheck_optimize(g ratecheck_reports)

if(TARGET ratecheck_has_pdf)
  target_compile_definitions(ratecheck_reports PRIVATE RATECHECK_HAS_CAIRO)
  target_link_libraries(ratecheck_reports PRIVATE ratecheck::cairo ratecheck::freetype)
  ratecheck_embed_bytes(ratecheck_reports EmbeddedFont ${RATECHECK_FONT})
endif()
