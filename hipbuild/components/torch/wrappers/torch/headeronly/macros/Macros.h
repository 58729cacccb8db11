#pragma once
#pragma GCC system_header

// clang-format off
#include <hipbuild/torch/warp_size.h>
#include_next <torch/headeronly/macros/Macros.h>
#include <hipbuild/torch/warp_size.h>
// clang-format on
