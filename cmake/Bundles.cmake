# nvcc spends seconds on a file's headers and far less on one instance of its kernels. So the core
# is compiled in a few bundles, each of which includes many strategy files.

# Writes a bundle. The files' headers come first, so that each file can then have a namespace.
function(rb_write_bundle bundle)
  set(headers "")
  set(bodies "")
  foreach(source IN LISTS ARGN)
    file(STRINGS "${source}" directives REGEX "^#(include|if|el|endif)")
    list(JOIN directives "\n" directives)
    string(APPEND headers "${directives}\n")
    string(MAKE_C_IDENTIFIER "${source}" name)
    string(APPEND bodies "#undef RB_STRATEGY_SYMBOL\n"
      "#define RB_STRATEGY_SYMBOL rb_builtin_${name}\n"
      "namespace ${name} {\n#include \"${CMAKE_CURRENT_SOURCE_DIR}/${source}\"\n}\n")
  endforeach()
  file(CONFIGURE OUTPUT "${bundle}" @ONLY CONTENT "@headers@@bodies@")
endfunction()

# Sets `out` to what to compile in place of the .cu files that follow, slowest first.
function(rb_bundle out)
  set(alone "")
  foreach(source IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
    file(READ "${source}" text)
    # A macro would reach the other files, and a named namespace can't be reopened inside another.
    if(text MATCHES "\n(#define|namespace [a-z])")
      list(APPEND alone "${source}")
    elseif(text MATCHES "#include <(cub/|thrust/|[a-z/]*cccl)")
      list(APPEND cccl "${source}")
    elseif(source MATCHES "onepass|exact")
      list(APPEND library "${source}")
    else()
      list(APPEND others "${source}")
    endif()
  endforeach()
  set(bundles "")
  foreach(group cccl library others)
    if(${group})
      rb_write_bundle("${CMAKE_CURRENT_BINARY_DIR}/bundle_${group}.cu" ${${group}})
      list(APPEND bundles "${CMAKE_CURRENT_BINARY_DIR}/bundle_${group}.cu")
    endif()
  endforeach()
  set(${out} ${bundles} ${alone} PARENT_SCOPE)
endfunction()
