# OpenBLAS and LAPACK's C interface as one target. Neither package defines a target of its own.
if(NOT TARGET ratecheck::openblas)
  find_package(OpenBLAS REQUIRED NO_MODULE)
  find_library(RATECHECK_LAPACKE_LIBRARY NAMES lapacke openblas REQUIRED)
  add_library(ratecheck::openblas INTERFACE IMPORTED)
  target_include_directories(ratecheck::openblas INTERFACE ${OpenBLAS_INCLUDE_DIRS})
  target_link_libraries(ratecheck::openblas INTERFACE
    ${OpenBLAS_LIBRARIES} ${RATECHECK_LAPACKE_LIBRARY})
endif()
