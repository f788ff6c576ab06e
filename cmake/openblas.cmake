# Defines ratecheck::openblas, OpenBLAS with LAPACK's C interface, if both are present. Neither
# package defines a target of its own.
find_package(OpenBLAS QUIET NO_MODULE)
find_library(RATECHECK_LAPACKE_LIBRARY NAMES lapacke)
if(OpenBLAS_FOUND AND RATECHECK_LAPACKE_LIBRARY AND NOT TARGET ratecheck::openblas)
  add_library(ratecheck::openblas INTERFACE IMPORTED)
  target_include_directories(ratecheck::openblas INTERFACE ${OpenBLAS_INCLUDE_DIRS})
  target_link_libraries(ratecheck::openblas INTERFACE
    ${OpenBLAS_LIBRARIES} ${RATECHECK_LAPACKE_LIBRARY})
endif()
