# Targets whose C++ sources can call the CUDA runtime, with either backend.

cmake_policy(VERSION 3.19)

# hipbuild_add_executable(<name> <source>...)
function(hipbuild_add_executable name)
  add_executable(${name} ${ARGN})
  _hipbuild_use_runtime(${name} LINK_LIBRARIES)
  _hipbuild_report_after(${name})
endfunction()

# hipbuild_add_library(<name> [STATIC | SHARED | MODULE | OBJECT] <source>...)
function(hipbuild_add_library name)
  add_library(${name} ${ARGN})
  set_property(TARGET ${name} PROPERTY POSITION_INDEPENDENT_CODE ON)
  _hipbuild_use_runtime(${name} LINK_LIBRARIES INTERFACE_LINK_LIBRARIES)
  _hipbuild_report_after(${name})
endfunction()

# hipbuild_add_module(<name> <source>...)
function(hipbuild_add_module name)
  set(python Python)
  if(TARGET Python3::Module AND NOT TARGET Python::Module)
    set(python Python3)
  endif()
  if(NOT TARGET ${python}::Module OR NOT ${python}_SOABI)
    foreach(other PYTHON_EXECUTABLE Python3_EXECUTABLE HipBuild_PYTHON)
      if(${other} AND NOT ${python}_EXECUTABLE)
        set(${python}_EXECUTABLE "${${other}}")
      endif()
    endforeach()
    find_package(${python} QUIET REQUIRED COMPONENTS Interpreter Development.Module)
  endif()

  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES
    PREFIX ""
    DEBUG_POSTFIX ""
    SUFFIX ".${${python}_SOABI}${CMAKE_SHARED_MODULE_SUFFIX}"
    C_VISIBILITY_PRESET hidden
    CXX_VISIBILITY_PRESET hidden
    CUDA_VISIBILITY_PRESET hidden)
  set_property(TARGET ${name} APPEND PROPERTY LINK_LIBRARIES ${python}::Module)
  _hipbuild_use_runtime(${name} LINK_LIBRARIES)
  _hipbuild_report_after(${name})
endfunction()

# Sets properties, so that the project is free to use either form of target_link_libraries().
function(_hipbuild_use_runtime name)
  if(NOT CMAKE_CUDA_COMPILER_LOADED)
    message(FATAL_ERROR "The target ${name} needs the CUDA language. Put find_package(HipBuild) "
      "after project(), or add CUDA to that command's languages.")
  endif()
  set(runtime CUDA::cudart_static)
  if(CMAKE_CUDA_RUNTIME_LIBRARY MATCHES "^(Shared|SHARED|shared)$")
    set(runtime CUDA::cudart)
  endif()
  if(NOT TARGET ${runtime})
    find_package(CUDAToolkit QUIET REQUIRED)
  endif()
  foreach(property IN LISTS ARGN)
    set_property(TARGET ${name} APPEND PROPERTY ${property} ${runtime})
  endforeach()
endfunction()

# Prints the line that ends a build, once the target is linked.
function(_hipbuild_report_after name)
  get_property(tally GLOBAL PROPERTY _HIPBUILD_TALLY)
  get_target_property(type ${name} TYPE)
  if(tally AND NOT type STREQUAL "OBJECT_LIBRARY")
    add_custom_command(TARGET ${name} POST_BUILD COMMAND ${tally} VERBATIM)
  endif()
endfunction()
