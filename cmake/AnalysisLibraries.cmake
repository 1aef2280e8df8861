# jansson, for the analysis commands. A GPU node seldom has it, so it goes with the program: linked
# in, or else installed beside it.

option(REDUCEBENCH_ANALYSIS "Build the analysis commands, if jansson is found" ON)
option(REDUCEBENCH_DOWNLOAD "Download and build jansson if it is not found" OFF)

# Unpacks a release from Debian's archive into the build folder. Sets `out` to its folder, or to ""
# if it can't be had.
function(rb_download out folder archive sha256)
  set(downloads "${PROJECT_BINARY_DIR}/downloads")
  set(${out} "" PARENT_SCOPE)
  if(NOT EXISTS "${downloads}/${folder}")
    set(url "https://deb.debian.org/debian/pool/main/${archive}")
    set(file "${downloads}/${folder}.tar.gz")
    # EXPECTED_HASH would make the lack of a network fatal.
    file(DOWNLOAD "${url}" "${file}" STATUS status TIMEOUT 30 TLS_VERIFY ON)
    if(NOT status MATCHES "^0;")
      message(WARNING "Can't download ${url}: ${status}")
      return()
    endif()
    file(SHA256 "${file}" found)
    if(NOT found STREQUAL sha256)
      message(FATAL_ERROR "${url} has the SHA-256 ${found}, and should have ${sha256}")
    endif()
    file(ARCHIVE_EXTRACT INPUT "${file}" DESTINATION "${downloads}")
  endif()
  set(${out} "${downloads}/${folder}" PARENT_SCOPE)
endfunction()

# Its own CMake files are too old for CMake 4, and would install it too.
function(rb_build_jansson)
  rb_download(source jansson-2.14 j/jansson/jansson_2.14.orig.tar.gz
    c739578bf6b764aa0752db9a2fdadcfe921c78f1228c7ec0bb47fa804c55d17b)
  if(source)
    set(json_inline inline)
    foreach(feature long_long localeconv atomic_builtins sync_builtins)
      set(json_have_${feature} 1)
    endforeach()
    configure_file("${source}/src/jansson_config.h.in" "${source}/src/jansson_config.h" @ONLY)
    file(CONFIGURE OUTPUT "${source}/src/jansson_private_config.h" CONTENT "")
    file(GLOB files "${source}/src/*.c")
    add_library(rb_jansson STATIC ${files})
    target_include_directories(rb_jansson PRIVATE "${source}/src")
    target_compile_definitions(rb_jansson PRIVATE
      HAVE_STDINT_H HAVE_UNISTD_H HAVE_ENDIAN_H HAVE_GETPID)
    target_compile_options(rb_jansson PRIVATE -w)
    set(JANSSON_INCLUDE_DIR "${source}/src" PARENT_SCOPE)
    set(JANSSON_LIBRARY rb_jansson PARENT_SCOPE)
  endif()
endfunction()

if(REDUCEBENCH_ANALYSIS)
  find_path(JANSSON_INCLUDE_DIR jansson.h)
  find_library(JANSSON_LIBRARY NAMES libjansson.a jansson NAMES_PER_DIR)
  if(REDUCEBENCH_DOWNLOAD AND NOT (JANSSON_INCLUDE_DIR AND JANSSON_LIBRARY))
    rb_build_jansson()
  endif()
  if(NOT (JANSSON_INCLUDE_DIR AND JANSSON_LIBRARY))
    set(REDUCEBENCH_ANALYSIS OFF)
  endif()
endif()
if(NOT REDUCEBENCH_ANALYSIS)
  message(STATUS "Left out: the analysis commands (they need libjansson-dev)")
  return()
endif()

rb_header_version(version "${JANSSON_INCLUDE_DIR}/jansson.h"
  JANSSON_MAJOR_VERSION JANSSON_MINOR_VERSION JANSSON_MICRO_VERSION)
list(APPEND built_with "jansson ${version}")

# conda and Fedora have no static libraries.
file(REAL_PATH "${JANSSON_LIBRARY}" library)
if(library MATCHES "/(lib[a-z]+\\.so\\.[0-9]+)[.0-9]*$")
  install(FILES "${library}" DESTINATION lib/reducebench RENAME "${CMAKE_MATCH_1}")
  list(PREPEND CMAKE_INSTALL_RPATH "$ORIGIN/../lib/reducebench")
endif()
# Without root, OpenMP's library too is somewhere that the loader doesn't look.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
