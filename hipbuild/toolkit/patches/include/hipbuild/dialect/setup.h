// What must be set before any HIP header is read. Valid in C.
#pragma once

#include <hipbuild/dialect/qualifiers.h>

#ifdef HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H
#error \
    "ROCm's own vector types were read first. Put the CUDA toolkit's include folder before ROCm's."
#endif
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_VECTOR_TYPES_H

#include <hipbuild/dialect/vector_types.h>

// ROCm's headers reach these two by relative paths as well, which only their guards can stop.
// The files of the same names under hip/amd_detail/ give the reasons for replacing them.
#if defined(HIP_INCLUDE_HIP_AMD_DETAIL_HIP_FP16_H) || \
    defined(_HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BF16_H_)
#error "ROCm's own half types were read first. Put the CUDA toolkit's include folder before ROCm's."
#endif
#define HIP_INCLUDE_HIP_AMD_DETAIL_HIP_FP16_H
#define _HIP_INCLUDE_HIP_AMD_DETAIL_HIP_BF16_H_
