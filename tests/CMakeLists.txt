# unit/ and analysis/ hold cmocka tests. cli/ and gpu/ drive the built program as a user would.
# project/ tests what surrounds the program: docs, layout, scripts and packages.

find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
find_library(MPFR_LIBRARY mpfr)
set(Python3_FIND_UNVERSIONED_NAMES FIRST)
find_package(Python3 3.9 COMPONENTS Interpreter)

function(rb_unit_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/test_*.c)
  foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${folder}_${name} "${source}")
    target_include_directories(${folder}_${name} PRIVATE . "${CMOCKA_INCLUDE_DIR}")
    target_link_libraries(${folder}_${name} PRIVATE "${CMOCKA_LIBRARY}" ${ARGN})
    add_test(NAME ${folder}/${name} COMMAND ${folder}_${name}
      WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
    set_tests_properties(${folder}/${name} PROPERTIES
      ENVIRONMENT "OMP_WAIT_POLICY=passive;XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")
  endforeach()
endfunction()

function(rb_program_tests folder)
  file(GLOB scripts CONFIGURE_DEPENDS ${folder}/test_*.py)
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_test(NAME ${folder}/${name} COMMAND Python3::Interpreter "${script}" --verbose)
    set_tests_properties(${folder}/${name} PROPERTIES TIMEOUT 1800 ${ARGN}
      ENVIRONMENT "REDUCEBENCH=$<TARGET_FILE:reducebench>;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/support;OMP_WAIT_POLICY=passive")
  endforeach()
endfunction()

# Tests that can't be built count as one that fails, so that a run without them can't pass.
function(rb_missing_tests folder lack)
  message(STATUS "Left out: the ${folder} tests (they need ${lack})")
  add_test(NAME ${folder}/missing
    COMMAND sh -c "echo \"$0\" && false" "The ${folder} tests need ${lack}.")
endfunction()

# These need only the program, and use the GPU if there is one.
add_test(NAME smoke/run COMMAND reducebench run --suite quick --sizes 1000,2^16 --budget 0.01)
add_test(NAME smoke/verify COMMAND reducebench verify --sizes 0,1,1031,70001 --types f32 --ops sum)
set_tests_properties(smoke/run smoke/verify PROPERTIES
  RESOURCE_LOCK gpu ENVIRONMENT OMP_WAIT_POLICY=passive)

if(CMOCKA_INCLUDE_DIR AND CMOCKA_LIBRARY AND MPFR_LIBRARY)
  rb_unit_tests(unit rb_measuring "${MPFR_LIBRARY}")
  if(REDUCEBENCH_ANALYSIS)
    rb_unit_tests(analysis rb_analysis)
  endif()
else()
  rb_missing_tests(unit "libcmocka-dev and libmpfr-dev")
endif()

if(Python3_FOUND)
  rb_program_tests(cli)
  rb_program_tests(project)
  rb_program_tests(gpu RESOURCE_LOCK gpu SKIP_RETURN_CODE 77)
  if(REDUCEBENCH_ANALYSIS)
    rb_program_tests(analysis)
  endif()
else()
  rb_missing_tests(cli "Python 3.9 or later")
endif()

# The longest start first, so that the last test doesn't run alone.
foreach(long cli/test_battery cli/test_cheats cli/test_operators cli/test_subtle_faults
    cli/test_verify project/test_docs project/test_clone project/test_library project/test_wheel)
  if(TEST ${long})
    set_tests_properties(${long} PROPERTIES COST 100)
  endif()
endforeach()

if(NOT REDUCEBENCH_ANALYSIS)
  rb_missing_tests(analysis "REDUCEBENCH_ANALYSIS and libjansson-dev")
endif()
