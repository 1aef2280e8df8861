# The toolchain, without root.
name: reducebench
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cuda-version=12.9
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-nvtx-dev
  - libcublas-dev
  - gcc=13
  - gxx=13
  - cmake>=4
  - make
  - jansson
  - gnuplot
  # For the tests.
  - cuda-sanitizer-api
  - cmocka
  - mpfr
  - python
  - numpy
  - parallel
