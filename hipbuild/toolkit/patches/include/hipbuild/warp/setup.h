// What has to be settled about warps before <hip/hip_runtime.h> is read.
#pragma once

#include <hipbuild/capabilities.h>
#include <hipbuild/config.h>

// HIP's *_sync functions insist on 64-bit masks. ROCm 6 has them on request, ROCm 7 by default.
#undef HIP_ENABLE_WARP_SYNC_BUILTINS
#undef HIP_DISABLE_WARP_SYNC_BUILTINS
#define HIP_DISABLE_WARP_SYNC_BUILTINS 1

// The lanes of a hardware wave. The host pass serves every target, so the driver has to say.
#if !defined(__HIP_DEVICE_COMPILE__) && defined(HIPBUILD_HOST_WAVE_SIZE)
#define HIPBUILD_WAVE_SIZE HIPBUILD_HOST_WAVE_SIZE
#elif !defined(__HIP_DEVICE_COMPILE__)
#define HIPBUILD_WAVE_SIZE 64
#elif __clang_major__ < 17 && __AMDGCN_WAVEFRONT_SIZE != HIPBUILD_GPU_WAVE_SIZE
#error "this target needs a newer ROCm, unless -mwavefrontsize64 was given and can be left out"
#else
#define HIPBUILD_WAVE_SIZE HIPBUILD_GPU_WAVE_SIZE
#endif

// The lanes of a warp as users' code sees it.
#if HIPBUILD_WARP_NATIVE
#define HIPBUILD_WARP_SIZE HIPBUILD_WAVE_SIZE
#else
#define HIPBUILD_WARP_SIZE 32
#endif

// Every `warpSize` in users' files becomes `hipbuild_warpSize`, so that their own variables and
// members still hide the built-in one. Device properties need a member of that name too, and get it
// from their declaration `int warpSize;` with no change of layout. It is right even in properties
// that a library fetched from HIP. A project that defines the built-in one gets a third name.
#ifdef __HIP__
#if HIPBUILD_WARP_NATIVE
// clang-format off
#define warpSize : 0; union { int warpSize, hipbuild_warpSize, hipbuild_own_warpSize; }
// clang-format on
#else
#define warpSize \
  warpSize;      \
  static inline constexpr int hipbuild_warpSize = 32, hipbuild_own_warpSize = 32
#endif
// clang-format off
#include <hipbuild/dialect/dim3.inc>
#include <hip/hip_runtime_api.h>
#include <hipbuild/dialect/dim3.inc>
// clang-format on
#undef warpSize
#endif
