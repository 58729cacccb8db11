cmake_minimum_required(VERSION 3.19)
project(new LANGUAGES C CXX)

find_package(HipBuild REQUIRED)

hipbuild_add_library(total STATIC total.cu)

hipbuild_add_executable(app main.c)
target_link_libraries(app total)

hipbuild_add_module(plain plain.c)
target_link_libraries(plain PRIVATE total)

if(BINDINGS)
  find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)

  find_package(pybind11 CONFIG REQUIRED)
  hipbuild_add_module(with_pybind11 with_pybind11.cu)
  target_link_libraries(with_pybind11 PRIVATE pybind11::module total)

  find_package(nanobind CONFIG REQUIRED)
  nanobind_build_library(nanobind-static)
  hipbuild_add_module(with_nanobind with_nanobind.cpp)
  target_link_libraries(with_nanobind PRIVATE nanobind-static total)
endif()
