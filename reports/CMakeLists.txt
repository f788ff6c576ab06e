find_package(nlohmann_json 3.11 REQUIRED)

ratecheck_add_library(reports
  src/axis.cc
  src/calibration_tables.cc
  src/canvas.cc
  src/changes.cc
  src/claim_figures.cc
  src/claim_section.cc
  src/figure.cc
  src/figure_section.cc
  src/heat_map.cc
  src/junit.cc
  src/layout.cc
  src/markup.cc
  src/paper_overview.cc
  src/render_report.cc
  src/results_json.cc
  src/site_map.cc
  src/summary.cc
  src/write_report.cc)
target_link_libraries(ratecheck_reports
  PUBLIC ratecheck::verify
  PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
ratecheck_precompile(ratecheck_reports)
