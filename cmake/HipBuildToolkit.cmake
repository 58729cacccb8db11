# Makes the stand-in CUDA toolkit in the build tree, and leads CMake's searches to it.

cmake_policy(VERSION 3.19)

# Sets HipBuild_PYTHON. The interpreter of the environment that holds this file comes first.
function(_hipbuild_find_python)
  set(here "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  set(candidates "${HipBuild_PYTHON}")
  if(here MATCHES "^(.*)/(share/cmake/HipBuild|lib[^/]*/python[^/]*/[^/]+/hipbuild/cmake)$")
    list(APPEND candidates "${CMAKE_MATCH_1}/bin/python3")
  endif()
  list(APPEND candidates ${Python_EXECUTABLE} ${Python3_EXECUTABLE} ${PYTHON_EXECUTABLE} python3)
  foreach(candidate IN LISTS candidates)
    execute_process(
      COMMAND "${candidate}" -c
        "import sys; assert sys.version_info >= (3, 10); print(sys.executable)"
      RESULT_VARIABLE status OUTPUT_VARIABLE python OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    if(status EQUAL 0)
      set(HipBuild_PYTHON "${python}" CACHE FILEPATH "The Python that runs hipbuild" FORCE)
      mark_as_advanced(HipBuild_PYTHON)
      return()
    endif()
  endforeach()
  message(FATAL_ERROR "HipBuild found no Python 3.10 or later. Set HipBuild_PYTHON to one.")
endfunction()

# Runs hipbuild, which leaves its answers in HipBuildResults.cmake.
function(_hipbuild_run_python)
  get_cmake_property(names VARIABLES)
  list(FILTER names INCLUDE REGEX "^HIPBUILD_")
  set(settings "")
  foreach(name IN LISTS names)
    string(APPEND settings "${name}=${${name}}\n")
  endforeach()

  set(enabled "")
  if(CMAKE_CUDA_COMPILER_LOADED)
    set(enabled "${CMAKE_CUDA_COMPILER}")
  endif()

  # These files lie in the package, or beside it in a checkout, or else it can be imported.
  set(home "")
  foreach(parent .. ../..)
    get_filename_component(parent "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${parent}" ABSOLUTE)
    if(EXISTS "${parent}/hipbuild/find_package.py")
      set(home "${parent}")
    endif()
  endforeach()

  execute_process(
    COMMAND "${HipBuild_PYTHON}" -c [[
import sys
sys.path[0] = sys.argv.pop(1) or sys.prefix
from hipbuild.find_package import main
sys.exit(main())
]] "${home}" "${CMAKE_CURRENT_SOURCE_DIR}" "${CMAKE_BINARY_DIR}" "${enabled}" "${settings}"
    RESULT_VARIABLE status ERROR_VARIABLE messages ERROR_STRIP_TRAILING_WHITESPACE)
  # CMake leaves indented lines as they are.
  string(REPLACE "\n" "\n " indented " ${messages}")
  if(NOT status EQUAL 0)
    message(FATAL_ERROR "${indented}")
  elseif(messages)
    message(WARNING "${indented}")
  endif()
endfunction()

function(_hipbuild_configure)
  set(HIPBUILD_ARCH "" CACHE STRING "AMD GPU targets, such as gfx942;gfx1100")
  get_property(is_configured GLOBAL PROPERTY _HIPBUILD_CONFIGURED)
  if(NOT is_configured)
    _hipbuild_find_python()
    _hipbuild_run_python()
  endif()
  include("${CMAKE_BINARY_DIR}/CMakeFiles/HipBuildResults.cmake")
  set_property(GLOBAL PROPERTY _HIPBUILD_CONFIGURED TRUE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
    ${_hipbuild_PYPROJECT} "${CMAKE_BINARY_DIR}/CMakeFiles/HipBuildEnvironment.json")
  set(HipBuild_BACKEND "${_hipbuild_BACKEND}" PARENT_SCOPE)
  set(HipBuild_TARGETS "${_hipbuild_TARGETS}" PARENT_SCOPE)

  if(_hipbuild_BACKEND STREQUAL "cuda")
    if(_hipbuild_NVCC AND NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
      set(CMAKE_CUDA_COMPILER "${_hipbuild_NVCC}" CACHE FILEPATH "CUDA compiler" FORCE)
    endif()
    return()
  endif()

  set_property(GLOBAL PROPERTY _HIPBUILD_TALLY "${_hipbuild_TOOLKIT}/bin/hipbuild-tally")
  add_compile_definitions(${_hipbuild_SWITCH})
  # The route is chosen from all the files of the build, which this lists.
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON PARENT_SCOPE)
  _hipbuild_lead_searches()
  _hipbuild_arrange_links()
  if(NOT is_configured AND NOT HipBuild_FIND_QUIETLY)
    list(JOIN _hipbuild_TARGETS ", " targets)
    message(STATUS "HipBuild: compiling CUDA for ${targets} with ${_hipbuild_ROCM}")
    foreach(line IN LISTS _hipbuild_MISSING)
      message(STATUS "HipBuild: ${line}")
    endforeach()
  endif()
endfunction()

macro(_hipbuild_lead_searches)
  foreach(found CUDAToolkit_BIN_DIR CUDA_NVCC_EXECUTABLE)
    string(REGEX REPLACE "/bin(/nvcc)?$" "" root "${${found}}")
    if(${found} AND NOT EXISTS "${root}/hipbuild-toolkit.json")
      message(FATAL_ERROR "NVIDIA's toolkit in ${root} has already been found. Put "
        "find_package(HipBuild) before any search for CUDA, and configure in a new build folder.")
    endif()
  endforeach()

  # Under `hipbuild run` these lead to the toolkit in the cache, which this folder must not need.
  if(DEFINED ENV{_HIPBUILD_TOOLKIT})
    foreach(name CUDAToolkit_ROOT CUDAHOME CUDA_ROOT CUDA_TOOLKIT_ROOT_DIR
                 PATH LIBRARY_PATH CMAKE_INCLUDE_PATH CMAKE_LIBRARY_PATH)
      string(REPLACE "$ENV{_HIPBUILD_TOOLKIT}" "${_hipbuild_TOOLKIT}" value "$ENV{${name}}")
      set(ENV{${name}} "${value}")
    endforeach()
  endif()

  foreach(name CMAKE_CUDA_COMPILER CUDAToolkit_NVCC_EXECUTABLE)
    set(${name} "${_hipbuild_NVCC}" CACHE FILEPATH "hipbuild's stand-in for nvcc" FORCE)
    set(${name} "${_hipbuild_NVCC}" PARENT_SCOPE)
  endforeach()
  set(CUDA_TOOLKIT_ROOT_DIR "${_hipbuild_TOOLKIT}" CACHE PATH "hipbuild's stand-in toolkit" FORCE)
  # For libraries that NVIDIA installs outside its toolkit, such as NCCL.
  set(CMAKE_INCLUDE_PATH ${CMAKE_INCLUDE_PATH} "${_hipbuild_TOOLKIT}/include" PARENT_SCOPE)
  set(CMAKE_LIBRARY_PATH ${CMAKE_LIBRARY_PATH} "${_hipbuild_TOOLKIT}/lib64" PARENT_SCOPE)
  # An earlier one belongs to the toolkit of `hipbuild run`, or to another call of this.
  set(launchers ${CMAKE_CXX_COMPILER_LAUNCHER})
  if(NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
    set(launchers $ENV{CMAKE_CXX_COMPILER_LAUNCHER})
  endif()
  list(FILTER launchers EXCLUDE REGEX "/host-launcher$")
  set(CMAKE_CXX_COMPILER_LAUNCHER
    "${_hipbuild_TOOLKIT}/bin/host-launcher" ${launchers} PARENT_SCOPE)
  # For the programs that a project runs while it is configured.
  set(ENV{PATH} "${_hipbuild_TOOLKIT}/bin:$ENV{PATH}")
  set(ENV{CUDACXX} "${_hipbuild_NVCC}")
  set(ENV{CUDA_HOME} "${_hipbuild_TOOLKIT}")
  set(ENV{CUDA_PATH} "${_hipbuild_TOOLKIT}")
endmacro()

# What is built must find its libraries in ROCm's folder, and never look in the toolkit's.
macro(_hipbuild_arrange_links)
  set(CMAKE_PLATFORM_IMPLICIT_LINK_DIRECTORIES
    ${CMAKE_PLATFORM_IMPLICIT_LINK_DIRECTORIES} "${_hipbuild_TOOLKIT}/lib" PARENT_SCOPE)
  add_link_options("$<HOST_LINK:-L${_hipbuild_TOOLKIT}/lib64/stubs>")
  add_link_options("$<HOST_LINK:-L${_hipbuild_TOOLKIT}/unavailable>")
  foreach(path IN LISTS _hipbuild_RUN_PATHS)
    add_link_options("$<HOST_LINK:LINKER:-rpath=${path}>")
    # CMake's own test programs take no link options.
    set(ENV{LD_RUN_PATH} "${path}")
  endforeach()
endmacro()

# CMake goes on using the compiler that a build tree was first configured with.
function(_hipbuild_check_compiler)
  if(NOT CMAKE_CUDA_COMPILER_LOADED)
    return()
  endif()
  get_filename_component(bin "${CMAKE_CUDA_COMPILER}" DIRECTORY)
  set(backend cuda)
  if(EXISTS "${bin}/../hipbuild-toolkit.json")
    set(backend rocm)
  endif()
  if(NOT backend STREQUAL HipBuild_BACKEND)
    message(FATAL_ERROR "The backend is ${HipBuild_BACKEND}, but this build folder has CUDA "
      "enabled with ${CMAKE_CUDA_COMPILER}. Configure in a new build folder.")
  endif()
endfunction()
