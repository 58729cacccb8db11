# find_package(HipBuild) enables CMake's CUDA language with a compiler for AMD GPUs.
# docs/cmake.md is the reference.

if(CMAKE_VERSION VERSION_LESS 3.19)
  set(HipBuild_FOUND FALSE)
  set(HipBuild_NOT_FOUND_MESSAGE "HipBuild needs CMake 3.19 or later.")
  return()
endif()

include("${CMAKE_CURRENT_LIST_DIR}/HipBuildToolkit.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/HipBuildTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/HipBuildUnavailable.cmake")

_hipbuild_configure()

# Before project(), that command or a later enable_language() does this.
if(DEFINED PROJECT_NAME)
  enable_language(CUDA)
  _hipbuild_check_compiler()
else()
  cmake_language(DEFER CALL _hipbuild_check_compiler)
endif()
