// NVRTC, on hipRTC.
#ifndef __NVRTC_H__
#define __NVRTC_H__

// clang-format off: each header builds on those before it.
#include <cuda_runtime_api.h>
#include <hip/hiprtc.h>
#include <hipbuild/aliases/nvrtc.h>
// clang-format on

#endif
