// The driver API's copies, whose descriptions hold device addresses as integers.
#pragma once

static inline CUresult cuMemAllocHost(void** pointer, size_t size) {
  return (CUresult)hipHostMalloc(pointer, size, hipHostMallocDefault);
}

// An address tells HIP where it lies, so contexts do not matter.
#define HIPBUILD_COPY(call, to, from, size) \
  call((void*)to, (const void*)from, size, hipMemcpyDefault)
#define HIPBUILD_COPY_ASYNC(call, to, from, size, stream) \
  call((void*)to, (const void*)from, size, hipMemcpyDefault, stream)
#define HIPBUILD_COPY_PEER(call, to, to_context, from, from_context, size) \
  HIPBUILD_COPY(call, to, from, size)
#define HIPBUILD_COPY_PEER_ASYNC(call, to, to_context, from, from_context, size, stream) \
  HIPBUILD_COPY_ASYNC(call, to, from, size, stream)

// The members that two and three dimensions share, for the side `src` or `dst`.
#define HIPBUILD_COPY_SIDE(to, from, side)                                       \
  (to.side##XInBytes = from.side##XInBytes, to.side##Y = from.side##Y,           \
   to.side##MemoryType = from.side##MemoryType, to.side##Host = from.side##Host, \
   to.side##Device = (__typeof__(to.side##Device))from.side##Device,             \
   to.side##Array = from.side##Array, to.side##Pitch = from.side##Pitch)

#define HIPBUILD_COPY_RECTANGLE(to, from)                                \
  (HIPBUILD_COPY_SIDE(to, from, src), HIPBUILD_COPY_SIDE(to, from, dst), \
   to.WidthInBytes = from.WidthInBytes, to.Height = from.Height)

#define HIPBUILD_COPY_BOX(to, from)                                                 \
  (HIPBUILD_COPY_RECTANGLE(to, from), to.srcZ = from.srcZ, to.srcLOD = from.srcLOD, \
   to.srcHeight = from.srcHeight, to.dstZ = from.dstZ, to.dstLOD = from.dstLOD,     \
   to.dstHeight = from.dstHeight, to.Depth = from.Depth)

#define HIPBUILD_WITH_2D(given, call) \
  HIPBUILD_WITH(hip_Memcpy2D, HIPBUILD_COPY_RECTANGLE, given, call)
#define HIPBUILD_WITH_3D(given, call) HIPBUILD_WITH(HIP_MEMCPY3D, HIPBUILD_COPY_BOX, given, call)

#define HIPBUILD_COPY_2D(call, given) HIPBUILD_WITH_2D(given, call(&hip))
#define HIPBUILD_COPY_2D_ASYNC(call, given, stream) HIPBUILD_WITH_2D(given, call(&hip, stream))
#define HIPBUILD_COPY_3D(call, given) HIPBUILD_WITH_3D(given, call(&hip))
#define HIPBUILD_COPY_3D_ASYNC(call, given, stream) HIPBUILD_WITH_3D(given, call(&hip, stream))
