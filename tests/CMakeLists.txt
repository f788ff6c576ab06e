include(GoogleTest)

add_custom_target(unit_tests)

# One program for each folder here. The folder's name is its tests' label, and they may include the
# private headers of the room of that name.
function(ratecheck_add_tests folder)
  cmake_path(GET folder FILENAME name)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cc)
  add_executable(${name}_tests ${sources})
  ratecheck_configure(${name}_tests)
  target_include_directories(${name}_tests PRIVATE .
    ${PROJECT_SOURCE_DIR}/${folder}/src ${PROJECT_SOURCE_DIR}/rates/${folder}/src)
  target_compile_definitions(${name}_tests PRIVATE RATECHECK_SOURCE="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE ${ARGN} fmt::fmt rapidcheck GTest::gmock_main)
  ratecheck_optimize(1 ${name}_tests)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
    PROPERTIES LABELS ${name})
  if(NOT name STREQUAL end_to_end)
    add_dependencies(unit_tests ${name}_tests)
  endif()
endfunction()

ratecheck_add_tests(verify ratecheck::gtest)
ratecheck_add_tests(core/language ratecheck::language)
# The lanes and the solvers are held against runs of a model.
ratecheck_add_tests(core/engine ratecheck::models hwy::hwy)
ratecheck_add_tests(core/solvers ratecheck::models)
ratecheck_add_tests(core/models ratecheck::models hwy::hwy Eigen3::Eigen ratecheck::openblas)
# Eigen's templates must be the same here as in the library.
target_compile_definitions(models_tests PRIVATE EIGEN_USE_BLAS)
ratecheck_add_tests(reports ratecheck::reports)
ratecheck_add_tests(input ratecheck::input)
ratecheck_add_tests(predictions ratecheck::predictions)
ratecheck_add_tests(tables ratecheck::tables ratecheck::input)
ratecheck_add_tests(scaling ratecheck::scaling ratecheck::input)
ratecheck_add_tests(sources ratecheck::sources)
ratecheck_add_tests(experiments ratecheck::experiments ratecheck::input ZLIB::ZLIB)
ratecheck_add_tests(claims ratecheck::claims ratecheck::experiments)
ratecheck_add_tests(running ratecheck::running ratecheck::experiments)
ratecheck_add_tests(end_to_end nlohmann_json::nlohmann_json)
add_dependencies(end_to_end_tests ratecheck)
target_compile_definitions(end_to_end_tests PRIVATE
  RATECHECK_PROGRAM="$<TARGET_FILE:ratecheck>" RATECHECK_HAS_MPI=$<IF:$<BOOL:${RATECHECK_HAS_MPI}>,true,false>)

# tests/fuzz/run links these. Here they are only kept compiling.
add_library(fuzzers OBJECT fuzz/algorithm_fuzzer.cc fuzz/idx_fuzzer.cc
  fuzz/rate_fuzzer.cc fuzz/rule_fuzzer.cc fuzz/table_fuzzer.cc)
ratecheck_configure(fuzzers)
set_target_properties(fuzzers PROPERTIES UNITY_BUILD OFF)
target_include_directories(fuzzers PRIVATE ${PROJECT_SOURCE_DIR}/rates/experiments/src)
target_link_libraries(fuzzers PRIVATE ratecheck::models ratecheck::input ratecheck::tables)

if(RATECHECK_INSTALL)
  foreach(way IN ITEMS installed fetched missing deb)
    add_test(NAME package/${way}
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/check ${way} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    set_tests_properties(package/${way} PROPERTIES LABELS package SKIP_RETURN_CODE 77)
  endforeach()
endif()

# CTest skips these, with the reason, where the package was not built or pytest is missing.
function(ratecheck_add_python_test name label)
  add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/python/run "${RATECHECK_PYTHON}" ${PROJECT_BINARY_DIR} ${ARGN}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS ${label} SKIP_RETURN_CODE 77)
endfunction()
ratecheck_add_python_test(python python -m pytest -q -rs -p no:cacheprovider tests/python)
ratecheck_add_python_test(docs/check docs tests/docs/check.py)
file(STRINGS docs/first-pages pages)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS docs/first-pages)
foreach(page IN LISTS pages)
  cmake_path(GET page STEM name)
  ratecheck_add_python_test(docs/${name} docs tests/docs/walk.py ${page})
  set_tests_properties(docs/${name} PROPERTIES FIXTURES_REQUIRED empty-cache
    ENVIRONMENT RATECHECK_CACHE=${PROJECT_BINARY_DIR}/claim-cache)
endforeach()
# Its `verify` takes the runs that the claims' own tests have just made.
set_tests_properties(docs/README PROPERTIES LABELS "docs;claim"
  FIXTURES_REQUIRED "empty-cache;quadratic;random-features;sgd-averaging")
add_test(NAME empty-cache COMMAND ${CMAKE_COMMAND} -E rm -rf ${PROJECT_BINARY_DIR}/claim-cache)
set_tests_properties(empty-cache PROPERTIES FIXTURES_SETUP empty-cache)

add_subdirectory(benchmarks)

file(GENERATE OUTPUT claim_tests.cmake CONTENT "
set(program [==[$<TARGET_FILE:ratecheck>]==])
set(reports [==[${PROJECT_BINARY_DIR}/claim-reports]==])
set(cache [==[${PROJECT_BINARY_DIR}/claim-cache]==])
set(baselines [==[${CMAKE_CURRENT_SOURCE_DIR}/baseline]==])
set(mnist [==[${PROJECT_SOURCE_DIR}/../shared/data/mnist]==])
include([==[${PROJECT_SOURCE_DIR}/cmake/claim_tests.cmake]==])
")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${CMAKE_CURRENT_BINARY_DIR}/claim_tests.cmake)
