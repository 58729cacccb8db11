// NCCL. RCCL has the same names, include guard and version macros.
#pragma once

#if !__has_include(<rccl/rccl.h>)
#error \
    "NCCL needs ROCm's RCCL. Install rccl-dev (AMD's repositories) or librccl-dev (Debian, Ubuntu)."
#endif

#include <cuda_runtime.h>
#ifdef __cplusplus
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif
#include <rccl/rccl.h>
