# Files that the program reads at run time lie under the build folder as they do under the
# installation prefix, so it finds them from its own path in both.

function(rb_resources source destination)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/${source}/")
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/${source}" ${ARGN})
  foreach(file IN LISTS files)
    configure_file("${source}/${file}" "${PROJECT_BINARY_DIR}/${destination}/${file}" COPYONLY)
    cmake_path(GET file PARENT_PATH folder)
    install(FILES "${source}/${file}" DESTINATION "${destination}/${folder}")
  endforeach()
endfunction()

file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/reducebench")
foreach(folder IN LISTS header_folders)
  rb_resources(${folder}/reducebench include/reducebench *.h *.cuh)
endforeach()
rb_resources(bench/suites share/reducebench/suites *.csv)
rb_resources(scripts/gnuplot share/reducebench/gnuplot *)
rb_resources(bench/report/page share/reducebench/page *.css *.js)
rb_resources(python share/reducebench/python *.py *.cu *.cuh py.typed)
foreach(folder cuda cpu python pitfalls template operators)
  rb_resources(strategies/${folder} share/reducebench/strategies/${folder} *.c *.cu *.h *.py)
endforeach()
