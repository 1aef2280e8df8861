# Every file in these folders is a strategy. A generated table lists them, because a constructor
# would vanish from a static archive.

include(Bundles)
include(Instances)

set(patterns cpu/*.c pitfalls/*.c)
if(REDUCEBENCH_CUDA)
  list(APPEND patterns cuda/*.cu pitfalls/*.cu)
endif()
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${patterns})

set(REDUCEBENCH_ONLY "" CACHE STRING "Build only the strategy files that match this regex")
if(REDUCEBENCH_ONLY)
  list(FILTER sources INCLUDE REGEX "${REDUCEBENCH_ONLY}")
endif()

set(c_sources ${sources})
list(FILTER c_sources INCLUDE REGEX "\\.c$")
# The slowest files start first, so that the build doesn't end on one core.
set(cuda_sources "")
foreach(slow "onepass.*\\.cu" "(cub|thrust|exact).*\\.cu" "\\.cu")
  set(matching ${sources})
  list(FILTER matching INCLUDE REGEX "${slow}")
  list(APPEND cuda_sources ${matching})
endforeach()
list(REMOVE_DUPLICATES cuda_sources)
# With every instance, the headers matter little, and a file each keeps more cores busy.
if(NOT REDUCEBENCH_CUDA_INSTANCES STREQUAL all)
  rb_bundle(cuda_sources bare_sources ${cuda_sources})
endif()

set(declarations "")
set(entries "")
foreach(source IN LISTS sources)
  string(MAKE_C_IDENTIFIER "rb_builtin_${source}" symbol)
  set_source_files_properties("${source}" PROPERTIES
    COMPILE_DEFINITIONS "RB_STRATEGY_SYMBOL=${symbol}")
  string(APPEND declarations "extern const rb_strategy ${symbol};\n")
  file(STRINGS "${source}" cccl_headers REGEX "^#include <reducebench/vendor/cccl")
  list(LENGTH cccl_headers calls_cccl)
  string(APPEND entries "    {&${symbol}, \"${source}\", ${calls_cccl} > 0},\n")
endforeach()
rb_c_strings(bare_sources ${bare_sources})

foreach(backend CUDA CPU)
  rb_instance_condition(${backend}_condition REDUCEBENCH_${backend}_INSTANCES)
  file(CONFIGURE OUTPUT core_${backend}.h
    CONTENT "#define RB_IS_BUILT(type, op) ${${backend}_condition}\n")
endforeach()
rb_code_flags(CUDA_flags CUDA)
rb_code_flags(CPU_flags C)
string(REGEX MATCHALL "[0-9]+" architectures "${CMAKE_CUDA_ARCHITECTURES}")
list(TRANSFORM architectures APPEND ", ")
list(JOIN architectures "" architectures)
configure_file(builtins.c.in builtins.c @ONLY)
configure_file(cores.c.in cores.c @ONLY)
set(tables "${CMAKE_CURRENT_BINARY_DIR}/builtins.c" "${CMAKE_CURRENT_BINARY_DIR}/cores.c")

add_library(rb_strategies STATIC ${cuda_sources} ${c_sources} ${tables})
set_source_files_properties(${tables} PROPERTIES INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/bench")
target_compile_options(rb_strategies PRIVATE
  "$<$<COMPILE_LANGUAGE:C>:-include;${CMAKE_CURRENT_BINARY_DIR}/core_CPU.h>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--pre-include=${CMAKE_CURRENT_BINARY_DIR}/core_CUDA.h>")
target_link_libraries(rb_strategies PUBLIC rb_headers OpenMP::OpenMP_C m ${CMAKE_DL_LIBS})
