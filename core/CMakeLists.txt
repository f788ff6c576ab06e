# Each room names what it may include, and comes after all of that.
set(boost $<BUILD_INTERFACE:Boost::headers>)
ratecheck_add_library(language ${boost})
ratecheck_add_library(engine hwy::hwy PUBLIC ratecheck::language)
ratecheck_add_library(solvers ratecheck::openblas PUBLIC ratecheck::engine)
ratecheck_add_library(models
  hwy::hwy ratecheck::openblas ${CMAKE_DL_LIBS} ${boost} Eigen3::Eigen PUBLIC ratecheck::solvers)

target_compile_definitions(ratecheck_models PRIVATE BOOST_MATH_PROMOTE_DOUBLE_POLICY=false)

ratecheck_optimize(1 ratecheck_language)
ratecheck_optimize(2 ratecheck_engine)

# Users know the engine as ratecheck::core.
add_library(ratecheck::core ALIAS ratecheck_engine)
set_target_properties(ratecheck_engine PROPERTIES EXPORT_NAME core)

# Highway includes each of these again for every instruction set. The solver needs its inner
# loops inlined, which the compiler stops doing in a large file.
set_source_files_properties(engine/src/sgd_loop.cc engine/src/machine/machine.cc
  models/src/random_features/feature_kernels.cc solvers/src/linear_solver.cc
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The plain evaluator's inner loops work out large constants, and every solve and polar factor.
set_source_files_properties(language/src/linear_algebra.cc language/src/evaluator.cc PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_OPTIONS $<$<AND:$<CONFIG:Release>,$<CXX_COMPILER_ID:GNU,Clang,AppleClang>>:-O3>)
