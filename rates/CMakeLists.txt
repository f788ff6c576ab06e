set(json nlohmann_json::nlohmann_json)

# The floor plan. Each room names what it may include, and comes after all of that. It passes on as
# PUBLIC only the rooms that its own public headers include.
ratecheck_add_library(input
  FastFloat::fast_float Iconv::Iconv ZLIB::ZLIB ratecheck::pcre2-8 ratecheck::xxhash
  PUBLIC ratecheck::verify)
ratecheck_add_library(tables
  Boost::headers ${json} PUBLIC ratecheck::input)
ratecheck_add_library(predictions
  PUBLIC ratecheck::language ratecheck::tables)
ratecheck_add_library(fitting
  PUBLIC ratecheck::predictions ratecheck::reports)
ratecheck_add_library(scaling
  PUBLIC ratecheck::tables)
ratecheck_add_library(sources
  ratecheck::uv PUBLIC ratecheck::language ratecheck::tables)
ratecheck_add_library(experiments
  PUBLIC ratecheck::models ratecheck::sources)
ratecheck_add_library(claims
  tomlplusplus::tomlplusplus PUBLIC ratecheck::predictions ratecheck::sources)
ratecheck_add_library(running
  TBB::tbb Threads::Threads PUBLIC ratecheck::claims)

file(GLOB sources CONFIGURE_DEPENDS cli/src/*.cc)
add_executable(ratecheck ${sources})
add_executable(ratecheck::ratecheck ALIAS ratecheck)
ratecheck_configure(ratecheck)
target_link_libraries(ratecheck PRIVATE
  ratecheck::experiments ratecheck::fitting ratecheck::running ratecheck::scaling
  CLI11::CLI11 fmt::fmt Threads::Threads ratecheck::uv ${json})

# The linker may take an inline function from any room for all, so none is left unoptimized.
ratecheck_optimize(g ratecheck_predictions ratecheck_fitting ratecheck_scaling ratecheck_sources
  ratecheck_experiments ratecheck_claims ratecheck_running ratecheck)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
set(RATECHECK_HAS_MPI ${MPI_CXX_FOUND} PARENT_SCOPE)
if(MPI_CXX_FOUND)
  target_compile_definitions(ratecheck_running PRIVATE RATECHECK_HAS_MPI)
  target_link_libraries(ratecheck_running PRIVATE MPI::MPI_CXX)
  # Apart, so that the Python package does not load MPI.
  set_source_files_properties(running/src/cluster.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
ratecheck_embed(ratecheck_claims EmbeddedClaimFiles papers/*.toml)
ratecheck_embed(ratecheck EmbeddedTemplates templates/*.toml templates/*.py templates/*.csv)

set(compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")
add_custom_target(ratecheck_commit
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${generated}/commit.cc
          -P ${PROJECT_SOURCE_DIR}/cmake/write_commit.cmake
  COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR} -DOUTPUT=${generated}/engine_digest.h
          "-DFLAGS=${compiler} $<CONFIG> ${CMAKE_CXX_FLAGS} ${Eigen3_VERSION} ${Boost_VERSION}"
          -P ${PROJECT_SOURCE_DIR}/cmake/write_engine_digest.cmake
  BYPRODUCTS ${generated}/commit.cc ${generated}/engine_digest.h
  VERBATIM)
add_dependencies(ratecheck_experiments ratecheck_commit)
target_include_directories(ratecheck_experiments PRIVATE ${generated})
# Apart, so that a new commit rebuilds nothing else.
target_sources(ratecheck PRIVATE ${generated}/commit.cc)
set_source_files_properties(${generated}/commit.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_definitions(ratecheck PRIVATE
  RATECHECK_VERSION="${PROJECT_VERSION}" RATECHECK_COMPILER="${compiler}")

if(NOT RATECHECK_SANITIZE)
  add_subdirectory(python)
endif()
