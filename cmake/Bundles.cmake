# nvcc spends more time on a file's headers than on an instance of its kernels. So the strategies
# are compiled in a few bundles, each of which includes many files.

# Sets `out` to whether the default suite runs the strategy in this file, going by its text. A wrong
# guess only costs time.
function(rb_is_in_default_suite out source)
  file(READ "${source}" text)
  string(REGEX MATCH "\\.shapes =[^,]*" shapes "${text}")
  if(source MATCHES "^pitfalls/" OR text MATCHES "RB_ONLY_WHEN_NAMED" OR
      (shapes MATCHES "ROW|RAGGED|SCAN|AXES|KEYED" AND NOT shapes MATCHES "WHOLE|REDUCTIONS"))
    set(${out} FALSE PARENT_SCOPE)
  else()
    set(${out} TRUE PARENT_SCOPE)
  endif()
endfunction()

# The files' headers come first, so that each file can then have a namespace of its own.
function(rb_write_bundle bundle preamble)
  set(headers "")
  set(bodies "")
  foreach(source IN LISTS ARGN)
    file(STRINGS "${source}" settings REGEX "^#define (THRUST|CCCL)_")
    list(JOIN settings "\n" settings)
    string(APPEND preamble "${settings}\n")
    file(STRINGS "${source}" directives REGEX "^#(include|if|el|endif)")
    list(JOIN directives "\n" directives)
    string(APPEND headers "${directives}\n")
    string(MAKE_C_IDENTIFIER "${source}" name)
    string(APPEND bodies "#undef RB_STRATEGY_SYMBOL\n"
      "#define RB_STRATEGY_SYMBOL rb_builtin_${name}\n"
      "namespace ${name} {\n#include \"${CMAKE_CURRENT_SOURCE_DIR}/${source}\"\n}\n")
  endforeach()
  file(CONFIGURE OUTPUT "${bundle}" @ONLY CONTENT "@preamble@@headers@@bodies@")
endfunction()

# Sets `out` to what to compile in place of the .cu files that follow, slowest first, and `bare_out`
# to the files that get no instance at all. That is only with `core`.
function(rb_bundle out bare_out)
  set(groups cccl_default cccl_other bare own_default own_other)
  foreach(group IN LISTS groups ITEMS alone)
    set(${group} "")
  endforeach()
  foreach(source IN LISTS ARGN)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${source}")
    file(READ "${source}" text)
    rb_is_in_default_suite(is_default "${source}")
    set(suite other)
    if(is_default)
      set(suite default)
      # It reaches only calls of Thrust, and the default suite has one file of those.
      string(REPLACE "#define THRUST_" "" text "${text}")
    endif()
    string(REPLACE "#define CCCL_" "" without_settings "${text}")
    # A macro would reach the other files, and a named namespace can't be reopened inside another.
    set(needs_own_file "\n(#define|namespace [a-z])")
    if(NOT is_default AND REDUCEBENCH_CUDA_INSTANCES STREQUAL core AND
        NOT without_settings MATCHES "${needs_own_file}")
      list(APPEND bare "${source}")
    elseif(text MATCHES "${needs_own_file}")
      list(APPEND alone "${source}")
    elseif(text MATCHES "#include <(cub/|thrust/|[a-z/]*cccl)")
      list(APPEND cccl_${suite} "${source}")
    else()
      list(APPEND own_${suite} "${source}")
    endif()
  endforeach()
  set(bare_preamble "#undef RB_IS_BUILT\n#define RB_IS_BUILT(type, op) 0\n")
  set(bundles "")
  foreach(group IN LISTS groups)
    if(${group})
      set(bundle "${CMAKE_CURRENT_BINARY_DIR}/bundle_${group}.cu")
      rb_write_bundle("${bundle}" "${${group}_preamble}" ${${group}})
      list(APPEND bundles "${bundle}")
    endif()
  endforeach()
  set(${out} ${bundles} ${alone} PARENT_SCOPE)
  set(${bare_out} ${bare} PARENT_SCOPE)
endfunction()
