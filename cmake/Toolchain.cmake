# Languages, GPU architectures, warnings and sanitizers.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The measuring half is a shared library.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# Lets make compile the C libraries while the kernels are still compiling.
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)

find_program(REDUCEBENCH_NVCC NAMES "${CMAKE_CUDA_COMPILER}" "$ENV{CUDACXX}" nvcc
  PATHS /usr/local/cuda/bin)
# What is detected isn't cached, so a folder first configured on a login node, or before
# `module load cuda`, follows the machine.
if(NOT DEFINED REDUCEBENCH_CUDA AND REDUCEBENCH_NVCC)
  set(REDUCEBENCH_CUDA ON)
endif()
option(REDUCEBENCH_WERROR "Treat warnings as errors" OFF)
option(REDUCEBENCH_SANITIZE "Build the C code with ASan and UBSan" OFF)

if(REDUCEBENCH_CUDA)
  if(NOT CMAKE_CUDA_COMPILER AND REDUCEBENCH_NVCC)
    set(CMAKE_CUDA_COMPILER "${REDUCEBENCH_NVCC}")
  endif()
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT "$ENV{CUDAARCHS}" STREQUAL "")
    set(CMAKE_CUDA_ARCHITECTURES "$ENV{CUDAARCHS}" CACHE STRING "CUDA architectures")
  elseif(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
    # "native" is an error where there is no GPU, so ask the driver first.
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
      TIMEOUT 60 RESULT_VARIABLE no_gpu OUTPUT_VARIABLE capabilities ERROR_QUIET)
    string(REPLACE "." "" capabilities "${capabilities}")
    string(REGEX MATCHALL "[0-9]+" capabilities "${capabilities}")
    list(REMOVE_DUPLICATES capabilities)
    if(capabilities AND NOT no_gpu)
      set(REDUCEBENCH_LAST_GPUS "${capabilities}" CACHE INTERNAL "")
    else()
      set(REDUCEBENCH_LAST_GPUS 90 CACHE STRING "Architectures to build for if no GPU is seen")
      message(STATUS "No GPU here: building for sm_${REDUCEBENCH_LAST_GPUS}. "
        "CMAKE_CUDA_ARCHITECTURES picks others.")
    endif()
    set(CMAKE_CUDA_ARCHITECTURES "${REDUCEBENCH_LAST_GPUS}")
  endif()
  # __grid_constant__ needs sm_70. conda-forge's CUDA 12.8 lists older ones in CUDAARCHS.
  set(asked "${CMAKE_CUDA_ARCHITECTURES}")
  list(FILTER CMAKE_CUDA_ARCHITECTURES EXCLUDE REGEX "^[1-6][0-9](-|$)")
  if(asked AND NOT CMAKE_CUDA_ARCHITECTURES)
    message(FATAL_ERROR "The CUDA back end needs sm_70 or later, not ${asked}. "
      "Set CMAKE_CUDA_ARCHITECTURES, or leave it out with -DREDUCEBENCH_CUDA=OFF.")
  elseif(NOT asked STREQUAL CMAKE_CUDA_ARCHITECTURES)
    message(STATUS "Left out: architectures before sm_70")
  endif()
  enable_language(CUDA)
elseif(DEFINED REDUCEBENCH_CUDA)
  message(STATUS "Left out: the CUDA back end (REDUCEBENCH_CUDA is off)")
else()
  message(STATUS "Left out: the CUDA back end (it needs nvcc)")
endif()

set(c_flags -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes
  -Wno-missing-field-initializers -fno-semantic-interposition)
set(cuda_flags -Xcompiler=-Wall,-Wextra,-Wno-missing-field-initializers)
if(REDUCEBENCH_WERROR)
  list(APPEND c_flags -Werror)
  list(APPEND cuda_flags -Werror=all-warnings -Xcompiler=-Werror)
endif()
if(REDUCEBENCH_SANITIZE)
  # The checks stop vectorisation, so more optimisation would only make the build slower.
  list(APPEND c_flags -fsanitize=address,undefined -fno-sanitize-recover=all -O1 -g1)
  add_link_options(-fsanitize=address,undefined)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${c_flags}>"
  "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
add_compile_definitions("$<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>")
