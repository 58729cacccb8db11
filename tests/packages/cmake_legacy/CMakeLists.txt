# A project from before CMake knew the CUDA language.
cmake_minimum_required(VERSION 2.8.12)
project(legacy)

find_package(CUDA 9.0 REQUIRED)
cuda_select_nvcc_arch_flags(ARCH_FLAGS 7.0 8.0+PTX)
list(APPEND CUDA_NVCC_FLAGS ${ARCH_FLAGS} -O2)
set(CMAKE_CXX_FLAGS "${CMAKE_CXX_FLAGS} -Wall -fPIC")

set(CUDA_SEPARABLE_COMPILATION ON)
cuda_add_library(squares SHARED squares.cu)

add_executable(app main.cpp)
target_link_libraries(app squares)
