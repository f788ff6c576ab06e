find_package(CLI11 2.1 REQUIRED)
find_package(muparser REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(TBB 2021 REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)
find_package(ZLIB REQUIRED)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
include(${PROJECT_SOURCE_DIR}/cmake/embed_claims.cmake)
ratecheck_embed_claims(${CMAKE_CURRENT_SOURCE_DIR}/papers ${generated}/embedded_claims.cc)
add_custom_target(ratecheck_commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${generated}/commit.h
          -P ${PROJECT_SOURCE_DIR}/cmake/write_commit.cmake
  BYPRODUCTS ${generated}/commit.h
  VERBATIM)

ratecheck_add_library(rates
  ${generated}/embedded_claims.cc
  src/claims/catalog.cc
  src/claims/claim_file.cc
  src/claims/claim_plan.cc
  src/claims/figure_plan.cc
  src/claims/formula.cc
  src/claims/page_file.cc
  src/claims/plan.cc
  src/claims/prediction.cc
  src/claims/scope.cc
  src/claims/spec_reader.cc
  src/claims/sweep.cc
  src/claims/toml_table.cc
  src/cli/calibrate_command.cc
  src/cli/list_command.cc
  src/cli/measure_command.cc
  src/cli/report_folder.cc
  src/cli/this_build.cc
  src/cli/verify_command.cc
  src/data/data_file.cc
  src/data/data_sets.cc
  src/data/number_table.cc
  src/experiments/experiment.cc
  src/experiments/feature_covariance.cc
  src/experiments/feature_space.cc
  src/experiments/lemmas.cc
  src/experiments/power_law.cc
  src/experiments/power_law_common.cc
  src/experiments/power_law_solver.cc
  src/experiments/random_features.cc
  src/experiments/sgd_keys.cc
  src/experiments/simple_engines.cc
  src/experiments/sketch.cc
  src/input.cc
  src/running/check_claims.cc
  src/running/curves.cc
  src/running/jobs.cc
  src/running/judge_evidence.cc
  src/running/lab.cc
  src/running/measure_figures.cc
  src/running/progress.cc
  src/running/threads.cc)
add_dependencies(ratecheck_rates ratecheck_commit)
# All of it is internal; only the program and the tests see these headers.
target_include_directories(ratecheck_rates PUBLIC src PRIVATE ${generated})
set_source_files_properties(src/cli/this_build.cc PROPERTIES COMPILE_DEFINITIONS
  "RATECHECK_VERSION=\"${PROJECT_VERSION}\";RATECHECK_COMPILER=\"${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}\"")
target_link_libraries(ratecheck_rates
  PUBLIC ratecheck::core ratecheck::reports ratecheck::verify fmt::fmt
  PRIVATE muparser::muparser nlohmann_json::nlohmann_json TBB::tbb tomlplusplus::tomlplusplus
          ZLIB::ZLIB)

add_executable(ratecheck src/cli/main.cc)
add_executable(ratecheck::ratecheck ALIAS ratecheck)
ratecheck_configure(ratecheck)
target_link_libraries(ratecheck PRIVATE ratecheck::rates CLI11::CLI11)
