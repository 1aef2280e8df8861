# Every file in these folders is a strategy. A generated table lists them, because a constructor
# would vanish from a static archive.

set(patterns cpu/*.c pitfalls/*.c)
if(REDUCEBENCH_CUDA)
  list(APPEND patterns cuda/*.cu pitfalls/*.cu)
endif()
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${patterns})

set(REDUCEBENCH_ONLY "" CACHE STRING "Build only the strategy files that match this regex")
if(REDUCEBENCH_ONLY)
  list(FILTER sources INCLUDE REGEX "${REDUCEBENCH_ONLY}")
endif()

# The slowest files start first, so that the build doesn't end on one core.
set(compile_order "")
foreach(slow "onepass.*\\.cu" "(cub|thrust|exact).*\\.cu" "\\.cu" ".")
  set(matching ${sources})
  list(FILTER matching INCLUDE REGEX "${slow}")
  list(APPEND compile_order ${matching})
endforeach()
list(REMOVE_DUPLICATES compile_order)

set(declarations "")
set(entries "")
foreach(source IN LISTS sources)
  string(MAKE_C_IDENTIFIER "rb_builtin_${source}" symbol)
  set_source_files_properties("${source}" PROPERTIES
    COMPILE_DEFINITIONS "RB_STRATEGY_SYMBOL=${symbol}")
  string(APPEND declarations "extern const rb_strategy ${symbol};\n")
  string(APPEND entries "    {&${symbol}, \"${source}\"},\n")
endforeach()
file(CONFIGURE OUTPUT builtins.c @ONLY CONTENT [[
#include "sweep/builtins.h"

@declarations@
const rb_builtin rb_builtins[] = {
@entries@    {0},
};
]])

add_library(rb_strategies STATIC ${compile_order} "${CMAKE_CURRENT_BINARY_DIR}/builtins.c")
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/builtins.c" PROPERTIES
  INCLUDE_DIRECTORIES "${PROJECT_SOURCE_DIR}/bench")
target_link_libraries(rb_strategies PUBLIC rb_headers OpenMP::OpenMP_C m ${CMAKE_DL_LIBS})
