cmake_minimum_required(VERSION 3.24)
project(torch_cmake CXX CUDA)

find_package(Torch REQUIRED)

add_library(ops SHARED host.cpp kernel.cu)
target_link_libraries(ops PRIVATE ${TORCH_LIBRARIES})
set_target_properties(ops PROPERTIES CXX_STANDARD 20 CUDA_STANDARD 17)
