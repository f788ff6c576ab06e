# For rattler-build. It packages the checkout that it lies in.
package:
  name: ratecheck
  version: 0.2.0

source:
  path: ..

build:
  script: $PYTHON -m pip install . --no-deps --no-build-isolation

requirements:
  build:
    - ${{ compiler('cxx') }}
    - cmake >=3.22
    - ninja
  host:
    - python
    - pip
    - pybind11
    - scikit-build-core >=0.11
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
  run:
    - python
    - numpy
    - libopenblas

tests:
  - python:
      imports:
        - ratecheck
  - script:
      - ratecheck verify random-features/spectrum --no-cache --no-report

about:
  summary: Unit tests for convergence rates
  license: MIT
  license_file: LICENSE
