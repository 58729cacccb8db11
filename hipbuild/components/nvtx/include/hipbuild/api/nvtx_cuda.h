// The names that NVTX gives to CUDA's objects, which ROCTx has no place for.
#pragma once
#pragma GCC system_header

#include <cuda.h>
#include <nvtx3/nvToolsExt.h>

static inline void nvtxNameCudaDeviceA(int device, const char* name) {}
static inline void nvtxNameCudaDeviceW(int device, const wchar_t* name) {}
static inline void nvtxNameCuDeviceA(CUdevice device, const char* name) {}
static inline void nvtxNameCuDeviceW(CUdevice device, const wchar_t* name) {}
static inline void nvtxNameCudaStreamA(cudaStream_t stream, const char* name) {}
static inline void nvtxNameCudaStreamW(cudaStream_t stream, const wchar_t* name) {}
static inline void nvtxNameCuStreamA(CUstream stream, const char* name) {}
static inline void nvtxNameCuStreamW(CUstream stream, const wchar_t* name) {}
static inline void nvtxNameCudaEventA(cudaEvent_t event, const char* name) {}
static inline void nvtxNameCudaEventW(cudaEvent_t event, const wchar_t* name) {}
static inline void nvtxNameCuEventA(CUevent event, const char* name) {}
static inline void nvtxNameCuEventW(CUevent event, const wchar_t* name) {}
static inline void nvtxNameCuContextA(CUcontext context, const char* name) {}
static inline void nvtxNameCuContextW(CUcontext context, const wchar_t* name) {}
