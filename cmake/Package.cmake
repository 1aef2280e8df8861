# What is installed beside the program and its resources, and the .tar.gz and .deb.

add_custom_command(OUTPUT reducebench.1 VERBATIM
  COMMAND "${PROJECT_SOURCE_DIR}/packaging/write-man-page" $<TARGET_FILE:reducebench> reducebench.1
  DEPENDS reducebench packaging/write-man-page)
# All that `cmake --install` needs.
add_custom_target(installable ALL DEPENDS reducebench.1)

install(FILES "${PROJECT_BINARY_DIR}/reducebench.1" DESTINATION share/man/man1)
install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions
  RENAME reducebench)
install(DIRECTORY scripts/cluster DESTINATION share/reducebench USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs DESTINATION share/doc/reducebench)
install(FILES README.md CHANGELOG.md DESTINATION share/doc/reducebench OPTIONAL)
install(DIRECTORY packaging/licenses DESTINATION share/doc/reducebench)

# find_package(reducebench) gives reducebench::headers and reducebench::reducebench.
set_target_properties(rb_headers PROPERTIES EXPORT_NAME headers)
install(TARGETS reducebench rb_headers EXPORT reducebench
  RUNTIME DESTINATION bin INCLUDES DESTINATION include)
install(EXPORT reducebench NAMESPACE reducebench:: FILE reducebench-config.cmake
  DESTINATION share/cmake/reducebench)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(reducebench-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/reducebench-config-version.cmake"
  DESTINATION share/cmake/reducebench)

set(CPACK_GENERATOR TGZ)
find_program(DPKG_SHLIBDEPS dpkg-shlibdeps)
if(DPKG_SHLIBDEPS)
  list(APPEND CPACK_GENERATOR DEB)
endif()
set(CPACK_PACKAGE_FILE_NAME "reducebench-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PACKAGE_CONTACT "The reducebench project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For figures, and for plug-ins given as source.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gnuplot-nox | gnuplot, gcc, libc6-dev")
if(REDUCEBENCH_CUDA AND NOT REDUCEBENCH_CUDA_INSTANCES STREQUAL all)
  set(CPACK_PRE_BUILD_SCRIPTS "${PROJECT_BINARY_DIR}/WarnOfCore.cmake")
  file(WRITE "${CPACK_PRE_BUILD_SCRIPTS}" [[message(WARNING "This package needs nvcc for most "
    "types and operators. For one that doesn't, build with -DREDUCEBENCH_CUDA_INSTANCES=all.")]])
endif()
include(CPack)
