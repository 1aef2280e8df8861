cmake_minimum_required(VERSION 3.25)
project(reducebench VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "Compares GPU reduction strategies, and checks every answer")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")

include(Toolchain)
include(Dependencies)

add_subdirectory(strategies)
add_subdirectory(bench)
include(Resources)
include(PythonModules)
include(Package)

option(REDUCEBENCH_TESTS "Build the tests" ON)
if(REDUCEBENCH_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
