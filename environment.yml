# All that builds and tests ratecheck, from conda-forge. ./run uses it where it cannot use apt.
# MPI is left out, since it has to be the cluster's own.
name: ratecheck
channels:
  - conda-forge
dependencies:
  - cxx-compiler
  - cmake >=3.22
  - ninja
  - cairo
  - cli11
  - eigen
  - fast_float
  - fmt
  - freetype
  - libboost-headers
  - libhwy
  - libiconv
  - libuv
  - nlohmann_json
  - openblas
  - pcre2
  - tbb-devel
  - tomlplusplus
  - xxhash
  - zlib
  # For the Python package.
  - numpy
  - pybind11
  - python
  # For the tests.
  - gmock
  - gtest
  - matplotlib-base
  - pandas
  - pytest
  - rapidcheck
