list(JOIN built_with "|" built_with)
add_custom_target(rb_version BYPRODUCTS version.c VERBATIM
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DVERSION=${PROJECT_VERSION}"
    "-DBUILT_WITH=${built_with}" "-DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/version.c"
    -P "${PROJECT_SOURCE_DIR}/cmake/WriteVersion.cmake")

# What both halves stand on.
file(GLOB sources CONFIGURE_DEPENDS support/*.c table/*.c)
add_library(rb_common STATIC ${sources} "${CMAKE_CURRENT_BINARY_DIR}/version.c")
add_dependencies(rb_common rb_version)
target_include_directories(rb_common PUBLIC .)
target_link_libraries(rb_common PUBLIC m)

file(GLOB sources CONFIGURE_DEPENDS model/*.c device/*.c reference/*.c ops/*.c check/*.c measure/*.c options/*.c
  process/*.c compile/*.c registry/*.c cases/*.c run/*.c verify/*.c explain/*.c
  table/read/*.c analyze/cases/*.c analyze/stats/*.c analyze/rank/*.c)
add_library(rb_measuring STATIC ${sources})
target_link_libraries(rb_measuring PUBLIC rb_common rb_strategies)
if(REDUCEBENCH_CUDA)
  target_sources(rb_measuring PRIVATE
    device/cuda/cuda.c device/cuda/describe.c device/cuda/spills.c device/cuda/kernels.cu)
  target_link_libraries(rb_measuring PRIVATE CUDA::cudart_static)
  # conda's CFLAGS name the toolkit with -I, and NVTX's header doesn't pass -Wpedantic.
  list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -isystem OUTPUT_VARIABLE toolkit_headers)
  if(cupti_headers)
    target_sources(rb_measuring PRIVATE device/cuda/trace.c)
    list(APPEND toolkit_headers "-isystem${cupti_headers}")
  else()
    target_sources(rb_measuring PRIVATE device/cuda/no_trace.c)
  endif()
  set_source_files_properties(device/cuda/cuda.c device/cuda/spills.c device/cuda/trace.c
    PROPERTIES COMPILE_OPTIONS "${toolkit_headers}")
else()
  target_sources(rb_measuring PRIVATE device/cuda/absent.c)
endif()

add_library(rb_main OBJECT cli/main.c cli/options.c)
target_link_libraries(rb_main PUBLIC rb_common)
# Of the measuring half, the program takes only the parsers and the compiler's cache.
add_executable(reducebench cli/forward.c cli/compile.c)
target_link_libraries(reducebench PRIVATE rb_main rb_measuring)
target_link_options(reducebench PRIVATE LINKER:--as-needed)
set_target_properties(reducebench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

# The measuring half, which the program or an interpreter loads. It keeps its symbols to itself, so
# that its CUDA runtime and `main` are never confused with a framework's, Python's or a plug-in's.
file(GLOB sources CONFIGURE_DEPENDS cli/*.c)
list(FILTER sources EXCLUDE REGEX "/(main|options|forward|compile)\\.c$")
add_library(rb_driver MODULE ${sources})
target_link_libraries(rb_driver PRIVATE rb_main rb_measuring)
target_link_options(rb_driver PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)
set_target_properties(rb_main rb_driver PROPERTIES C_VISIBILITY_PRESET hidden)
set_target_properties(rb_driver PROPERTIES PREFIX "" OUTPUT_NAME driver
  LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/reducebench")
add_dependencies(reducebench rb_driver)
install(TARGETS rb_driver LIBRARY DESTINATION lib/reducebench)

file(GLOB sources CONFIGURE_DEPENDS analyze/*.c analyze/convert/*.c analyze/gate/*.c analyze/history/*.c
  report/*/*.c)
if(REDUCEBENCH_ANALYSIS AND sources)
  add_library(rb_analysis STATIC ${sources})
  target_include_directories(rb_analysis SYSTEM PUBLIC "${JANSSON_INCLUDE_DIR}")
  target_include_directories(rb_analysis PUBLIC include)
  target_link_libraries(rb_analysis PUBLIC rb_measuring "${JANSSON_LIBRARY}")
  file(GLOB sources CONFIGURE_DEPENDS cli/analysis/*.c)
  target_sources(reducebench PRIVATE ${sources})
  target_link_libraries(reducebench PRIVATE rb_analysis)
endif()
