// ROCm's header, on top of the half and vector types of CUDA.
#pragma once

#include <hip/amd_detail/amd_hip_bf16.h>
#include <hip/amd_detail/amd_hip_fp16.h>

// clang-format off
#include <hipbuild/dialect/constructor_syntax.inc>
#include_next <hip/amd_detail/amd_hip_fp6.h>
#include <hipbuild/dialect/constructor_syntax.inc>
// clang-format on
