# Another project, which uses an installed reducebench.
cmake_minimum_required(VERSION 3.25)
project(consumer C)
find_package(reducebench 0.1 REQUIRED)

add_library(mine MODULE cpu.c)
target_link_libraries(mine PRIVATE reducebench::headers)
add_custom_target(verify ALL
  reducebench::reducebench verify --suite quick --backend cpu --plugin $<TARGET_FILE:mine>)

if(WITH_CUDA)
  set(CMAKE_CUDA_ARCHITECTURES 75)
  enable_language(CUDA)
  add_executable(sums sums.cu)
  target_link_libraries(sums PRIVATE reducebench::headers)
endif()
