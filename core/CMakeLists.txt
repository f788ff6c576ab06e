find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(hwy 1.0.3 REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/openblas.cmake)
if(NOT TARGET ratecheck::openblas)
  message(FATAL_ERROR "The engine needs OpenBLAS and LAPACKE. -DRATECHECK_VERIFY_ONLY=ON builds without it.")
endif()

ratecheck_add_library(core
  src/blas.cc
  src/dense_features.cc
  src/expected_covariance.cc
  src/feature_errors.cc
  src/feature_kernels.cc
  src/feature_moments.cc
  src/gaussian.cc
  src/inputs.cc
  src/lemmas.cc
  src/long_schedule.cc
  src/power_law.cc
  src/power_law_kernel.cc
  src/power_law_solver.cc
  src/power_sum.cc
  src/precision.cc
  src/random_features.cc
  src/schedule.cc
  src/simulation.cc
  src/sketch.cc
  src/spectrum.cc
  src/trainer.cc)
target_compile_definitions(ratecheck_core PRIVATE EIGEN_USE_BLAS)
target_link_libraries(ratecheck_core PRIVATE
  fmt::fmt hwy::hwy ratecheck::openblas
  $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:Eigen3::Eigen>)
