# Libraries. Measuring needs only OpenMP and, for a GPU, the CUDA Toolkit.

find_package(OpenMP REQUIRED COMPONENTS C)
set(built_with "${CMAKE_C_COMPILER_ID} C ${CMAKE_C_COMPILER_VERSION}")

# Sets `out` to the values of these macros in a header, joined with dots.
function(rb_header_version out header)
  set(parts "")
  foreach(macro IN LISTS ARGN)
    file(STRINGS "${header}" line REGEX "^#define +${macro} +[0-9]+")
    string(REGEX MATCH "[0-9]+" number "${line}")
    list(APPEND parts "${number}")
  endforeach()
  list(JOIN parts . parts)
  set(${out} "${parts}" PARENT_SCOPE)
endfunction()

# The public headers, as a plug-in sees them.
add_library(rb_headers INTERFACE)
set(header_folders bench/include lib strategies/include)
foreach(folder IN LISTS header_folders)
  target_include_directories(rb_headers INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${folder}>")
endforeach()
target_compile_features(rb_headers INTERFACE cuda_std_17)

if(REDUCEBENCH_CUDA)
  find_package(CUDAToolkit 12.4 REQUIRED)
  set(REDUCEBENCH_CCCL "" CACHE PATH "Folder with the cub/ to use instead of the toolkit's")
  if(REDUCEBENCH_CCCL)
    if(NOT EXISTS "${REDUCEBENCH_CCCL}/cub/version.cuh")
      message(FATAL_ERROR "REDUCEBENCH_CCCL: there is no ${REDUCEBENCH_CCCL}/cub/version.cuh")
    endif()
    target_include_directories(rb_headers INTERFACE "$<BUILD_INTERFACE:${REDUCEBENCH_CCCL}>")
  endif()
  find_file(cub_version_file cub/version.cuh NO_CACHE NO_DEFAULT_PATH REQUIRED
    PATHS "${REDUCEBENCH_CCCL}" ${CUDAToolkit_INCLUDE_DIRS} PATH_SUFFIXES cccl)
  rb_header_version(cub_version "${cub_version_file}" CUB_VERSION)
  math(EXPR major "${cub_version} / 100000")
  math(EXPR minor "${cub_version} / 100 % 1000")
  math(EXPR patch "${cub_version} % 100")
  set(REDUCEBENCH_CCCL_VERSION "${major}.${minor}.${patch}")
  list(JOIN CMAKE_CUDA_ARCHITECTURES " " architectures)
  list(APPEND built_with "CUDA ${CMAKE_CUDA_COMPILER_VERSION} for ${architectures}"
    "CUB and Thrust ${REDUCEBENCH_CCCL_VERSION}")

  find_file(cublas_header cublas_api.h NO_CACHE REQUIRED HINTS ${CUDAToolkit_INCLUDE_DIRS})
  rb_header_version(version "${cublas_header}" CUBLAS_VER_MAJOR CUBLAS_VER_MINOR CUBLAS_VER_PATCH)
  list(APPEND built_with "cuBLAS ${version}")

  # Only `explain` uses CUPTI, which a toolkit may lack.
  find_path(cupti_headers cupti_activity.h NO_CACHE NO_DEFAULT_PATH
    PATHS ${CUDAToolkit_INCLUDE_DIRS} "${CUDAToolkit_BIN_DIR}/../extras/CUPTI/include")

  # Both are loaded on first use, from here unless LD_LIBRARY_PATH has another.
  cmake_path(GET CUDA_cublas_LIBRARY PARENT_PATH cublas_folder)
  get_filename_component(cupti_folder "${CUDA_cupti_LIBRARY}" DIRECTORY)
  list(APPEND CMAKE_BUILD_RPATH ${cublas_folder} ${cupti_folder})
  list(APPEND CMAKE_INSTALL_RPATH ${cublas_folder} ${cupti_folder})
endif()

include(AnalysisLibraries)
