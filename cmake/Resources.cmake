# Files that the program reads at run time lie under the build folder as they do under the
# installation prefix, so it finds them from its own path in both.

function(rb_resources source destination)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/${source}/")
  file(GLOB files CONFIGURE_DEPENDS LIST_DIRECTORIES false ${ARGN})
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    configure_file("${file}" "${PROJECT_BINARY_DIR}/${destination}/${name}" COPYONLY)
  endforeach()
  install(FILES ${files} DESTINATION "${destination}")
endfunction()

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/reducebench")
rb_resources(bench/include/reducebench include/reducebench *.h)
rb_resources(strategies/include/reducebench include/reducebench *.h *.cuh)
rb_resources(scripts/gnuplot share/reducebench/gnuplot *)
rb_resources(bench/report/page share/reducebench/page *)
foreach(folder cuda cpu pitfalls template operators)
  rb_resources(strategies/${folder} share/reducebench/strategies/${folder} *.c *.cu *.h)
endforeach()
