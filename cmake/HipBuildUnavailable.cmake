# Lets a project link CUDA::nppc and the like, which cannot be had, as long as it does not call them.
#
# The targets appear only when the project has been read, so `if(TARGET CUDA::nppc)` stays false.

function(_hipbuild_add_unavailable_targets)
  set(bin "${CUDAToolkit_BIN_DIR}")
  if(NOT bin)
    get_filename_component(bin "${CMAKE_CUDA_COMPILER}" DIRECTORY)
  endif()
  get_filename_component(root "${bin}" DIRECTORY)
  if(NOT EXISTS "${root}/hipbuild-toolkit.json")
    return()
  endif()
  string(REGEX REPLACE "[][*?]" "?" pattern "${root}")
  file(GLOB placeholders "${pattern}/unavailable/lib*")
  foreach(path IN LISTS placeholders)
    string(REGEX REPLACE "^.*/lib([^/]*)\\.a$" "\\1" name "${path}")
    # FindCUDAToolkit spells these in its own way.
    string(REPLACE cufile cuFile name "${name}")
    string(REPLACE nvidia-ml nvml name "${name}")
    if(NOT TARGET CUDA::${name})
      add_library(CUDA::${name} UNKNOWN IMPORTED GLOBAL)
      set_target_properties(CUDA::${name} PROPERTIES
        IMPORTED_LOCATION "${path}" INTERFACE_INCLUDE_DIRECTORIES "${root}/include")
    endif()
  endforeach()
endfunction()

if(NOT CMAKE_VERSION VERSION_LESS 3.19)
  cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL _hipbuild_add_unavailable_targets)
endif()
