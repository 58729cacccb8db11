// The driver API's copies, whose descriptions hold device addresses as integers.
#pragma once

static inline CUresult cuMemAllocHost(void** pointer, size_t size) {
  return (CUresult)hipHostMalloc(pointer, size, hipHostMallocDefault);
}

static inline CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size) {
  return (CUresult)hipMemcpy((void*)to, (const void*)from, size, hipMemcpyDefault);
}

static inline CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size,
                                     hipStream_t stream) {
  return (CUresult)hipMemcpyAsync((void*)to, (const void*)from, size, hipMemcpyDefault, stream);
}

typedef struct CUDA_MEMCPY2D_st {
  size_t srcXInBytes, srcY;
  hipMemoryType srcMemoryType;
  const void* srcHost;
  CUdeviceptr srcDevice;
  hipArray_t srcArray;
  size_t srcPitch;
  size_t dstXInBytes, dstY;
  hipMemoryType dstMemoryType;
  void* dstHost;
  CUdeviceptr dstDevice;
  hipArray_t dstArray;
  size_t dstPitch;
  size_t WidthInBytes, Height;
} CUDA_MEMCPY2D, CUDA_MEMCPY2D_v2;

typedef struct CUDA_MEMCPY3D_st {
  size_t srcXInBytes, srcY, srcZ, srcLOD;
  hipMemoryType srcMemoryType;
  const void* srcHost;
  CUdeviceptr srcDevice;
  hipArray_t srcArray;
  void* reserved0;
  size_t srcPitch, srcHeight;
  size_t dstXInBytes, dstY, dstZ, dstLOD;
  hipMemoryType dstMemoryType;
  void* dstHost;
  CUdeviceptr dstDevice;
  hipArray_t dstArray;
  void* reserved1;
  size_t dstPitch, dstHeight;
  size_t WidthInBytes, Height, Depth;
} CUDA_MEMCPY3D, CUDA_MEMCPY3D_v2;

// The members that two and three dimensions share, for the side `src` or `dst`.
#define HIPBUILD_COPY_SIDE(to, from, side)                                          \
  (to.side##XInBytes = from->side##XInBytes, to.side##Y = from->side##Y,            \
   to.side##MemoryType = from->side##MemoryType, to.side##Host = from->side##Host,  \
   to.side##Device = (void*)from->side##Device, to.side##Array = from->side##Array, \
   to.side##Pitch = from->side##Pitch)

static inline hip_Memcpy2D hipbuild_copy_2d(const CUDA_MEMCPY2D* copy) {
  hip_Memcpy2D hip;
  HIPBUILD_COPY_SIDE(hip, copy, src);
  HIPBUILD_COPY_SIDE(hip, copy, dst);
  hip.WidthInBytes = copy->WidthInBytes, hip.Height = copy->Height;
  return hip;
}

static inline HIP_MEMCPY3D hipbuild_copy_3d(const CUDA_MEMCPY3D* copy) {
  HIP_MEMCPY3D hip;
  HIPBUILD_COPY_SIDE(hip, copy, src);
  HIPBUILD_COPY_SIDE(hip, copy, dst);
  hip.srcZ = copy->srcZ, hip.srcLOD = copy->srcLOD, hip.srcHeight = copy->srcHeight;
  hip.dstZ = copy->dstZ, hip.dstLOD = copy->dstLOD, hip.dstHeight = copy->dstHeight;
  hip.WidthInBytes = copy->WidthInBytes, hip.Height = copy->Height, hip.Depth = copy->Depth;
  return hip;
}

#undef HIPBUILD_COPY_SIDE

static inline CUresult cuMemcpy2D(const CUDA_MEMCPY2D* copy) {
  const hip_Memcpy2D hip = hipbuild_copy_2d(copy);
  return (CUresult)hipMemcpyParam2D(&hip);
}

static inline CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D* copy) { return cuMemcpy2D(copy); }

static inline CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D* copy, hipStream_t stream) {
  const hip_Memcpy2D hip = hipbuild_copy_2d(copy);
  return (CUresult)hipMemcpyParam2DAsync(&hip, stream);
}

static inline CUresult cuMemcpy3D(const CUDA_MEMCPY3D* copy) {
  const HIP_MEMCPY3D hip = hipbuild_copy_3d(copy);
  return (CUresult)hipDrvMemcpy3D(&hip);
}

static inline CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* copy, hipStream_t stream) {
  const HIP_MEMCPY3D hip = hipbuild_copy_3d(copy);
  return (CUresult)hipDrvMemcpy3DAsync(&hip, stream);
}
