# What `hipbuild run` gives to `cmake -C`, for a project that does not name HipBuild.

if(NOT CMAKE_VERSION VERSION_LESS 3.19)
  # A copy, because the build folder may outlive this installation.
  set(copy "${CMAKE_BINARY_DIR}/CMakeFiles/HipBuildUnavailable.cmake")
  configure_file("${CMAKE_CURRENT_LIST_DIR}/HipBuildUnavailable.cmake" "${copy}" COPYONLY)
  # Of the files that CMake can be told to include, projects and presets claim these the least.
  foreach(language CXX CUDA)
    set(CMAKE_USER_MAKE_RULES_OVERRIDE_${language} "${copy}" CACHE FILEPATH "Set by hipbuild")
  endforeach()
endif()
