# An ordinary CUDA project. The tests also build it without the line that names HipBuild.
cmake_minimum_required(VERSION 3.24)
project(existing LANGUAGES CXX)

find_package(HipBuild 0.1 REQUIRED)

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  message(FATAL_ERROR "No CUDA compiler")
endif()
enable_language(CUDA)
find_package(CUDAToolkit 12.0 REQUIRED)

set(CMAKE_CUDA_SEPARABLE_COMPILATION ON)

# Both objects are called part.cu.o.
add_custom_command(
  OUTPUT offset/part.cu
  COMMAND "${CMAKE_COMMAND}" -E copy "${PROJECT_SOURCE_DIR}/offset/part.cu.in" offset/part.cu
  DEPENDS offset/part.cu.in
  VERBATIM)
add_library(parts STATIC scale/part.cu "${PROJECT_BINARY_DIR}/offset/part.cu")
set_target_properties(parts PROPERTIES CUDA_ARCHITECTURES all-major CUDA_STANDARD 14)
target_include_directories(parts PUBLIC "${PROJECT_SOURCE_DIR}")

set(THREADS 3)
configure_file(main.cu.in main.cu)
add_executable(app "${PROJECT_BINARY_DIR}/main.cu" label.cpp)
set_target_properties(app PROPERTIES CUDA_ARCHITECTURES native INSTALL_RPATH_USE_LINK_PATH ON)
target_compile_options(app PRIVATE
  $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr -Xptxas=-v -Xcompiler=-Wall,-Wextra>
  $<$<COMPILE_LANG_AND_ID:CUDA,NVIDIA>:-DFROM_NVCC=1>)
target_compile_definitions(app PRIVATE LABEL="two words")
target_link_libraries(app PRIVATE parts CUDA::cudart_static)

add_executable(devices devices.cpp)
target_link_libraries(devices PRIVATE CUDA::cudart)

install(TARGETS app devices parts)
