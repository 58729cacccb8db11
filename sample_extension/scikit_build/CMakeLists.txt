cmake_minimum_required(VERSION 3.19...4.0)
project(gpu_ufuncs LANGUAGES CXX)

find_package(HipBuild REQUIRED)
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module NumPy)

hipbuild_add_module(gpu_ufuncs ../src/module.cpp ../src/kernels.cu)
target_compile_features(gpu_ufuncs PRIVATE cxx_std_17 cuda_std_17)
target_compile_options(gpu_ufuncs PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo>)
target_link_libraries(gpu_ufuncs PRIVATE Python::NumPy)

install(TARGETS gpu_ufuncs DESTINATION .)
