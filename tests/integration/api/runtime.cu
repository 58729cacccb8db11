// The runtime API where CUDA's differs from HIP's. Also compiled as a host file.
#include <cuComplex.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime.h>
#include <string.h>

#include "check.h"

static const char* describe(cudaError_t error) {
  switch (error) {  // Errors that ROCm lacks must still be distinct labels.
    case cudaErrorMemoryAllocation:
      return "memory";
    case cudaErrorInvalidTexture:
    case cudaErrorInvalidHostPointer:
    case cudaErrorCudartUnloading:
    case cudaErrorInvalidPtx:
    case cudaErrorMisalignedAddress:
      return "other";
    default:
      return "unlisted";
  }
}

static int attribute(cudaDeviceAttr which) {
  int value = -1;
  cudaDeviceGetAttribute(&value, which, 0);
  return value;
}

static void devices() {
  int runtime = 0, driver = 0, warp = 0, major = 0, shared = 0;
  cudaRuntimeGetVersion(&runtime);  // Unchecked, under -Werror.
  cudaDriverGetVersion(&driver);
  CHECK(runtime == 12090 && driver == 12090 && CUDART_VERSION == 12090);
  cudaDeviceProp device;
  CHECK(cudaGetDeviceProperties(&device, 0) == cudaSuccess);
  CHECK(device.warpSize == 32 && device.major == 8 && device.minor == 0);
  cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, 0);
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
  cudaDeviceGetAttribute(&shared, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
  CHECK(warp == 32 && major == 8 && shared == 65536);
  CHECK(device.maxGridSize[1] == 65535 && attribute(cudaDevAttrMaxGridDimZ) == 65535);
  CHECK(device.maxThreadsDim[2] == 64 && attribute(cudaDevAttrMaxBlockDimZ) == 64);
#if HAS_CUDAS_FIELDS
  CHECK(device.unifiedAddressing == 1 && device.sharedMemPerMultiprocessor == 65536);
  CHECK(device.maxBlocksPerMultiProcessor == 32 && device.persistingL2CacheMaxSize == 0);
  CHECK(attribute(cudaDevAttrMaxBlocksPerMultiprocessor) == 32);
  CHECK(attribute(cudaDevAttrHostNativeAtomicSupported) == 0);
#endif
  CHECK(cudaGetDeviceProperties(&device, 7) == cudaErrorInvalidDevice);
  CHECK(!strcmp(cudaGetErrorName(cudaGetLastError()), "cudaErrorInvalidDevice"));
  CHECK(!strcmp(describe(cudaErrorMemoryAllocation), "memory"));
  CHECK(!strcmp(describe(cudaErrorInvalidPtx), "other"));
  CHECK(cudaProfilerStart() == cudaSuccess && cudaThreadSynchronize() == cudaSuccess);
}

static cudaMemoryType type_of(const void* pointer) {
  cudaPointerAttributes attributes;
  CHECK(cudaPointerGetAttributes(&attributes, pointer) == cudaSuccess);
  return attributes.type;
}

static void memory() {
  float *device, *managed, *pinned, *mapped, *rows, plain = 0;
  size_t pitch;
  cudaMalloc(&device, 4);
  cudaMallocManaged(&managed, 4);
  cudaMallocHost(&pinned, 4, cudaHostAllocMapped);
  CHECK(cudaHostGetDevicePointer(&mapped, pinned, 0) == cudaSuccess);
  CHECK(cudaMallocPitch(&rows, &pitch, 12, 2) == cudaSuccess && pitch >= 12);
  CHECK(type_of(device) == cudaMemoryTypeDevice && type_of(pinned) == cudaMemoryTypeHost);
  CHECK(type_of(managed) == cudaMemoryTypeManaged && type_of(&plain) == cudaMemoryTypeUnregistered);
  CHECK(cudaGetLastError() == cudaSuccess && cudaFreeHost(pinned) == cudaSuccess);
  const cudaMemsetParams fill = {device, 256, 7, 4, 10, 1};
  CHECK(fill.pitch == 256 && fill.value == 7 && fill.elementSize == 4 && fill.width == 10);
}

static void CUDART_CB count(void* calls) { ++*static_cast<int*>(calls); }

static void streams() {
  cudaEvent_t event;
  int calls = 0;
  CHECK(cudaEventCreate(&event, cudaEventDisableTiming) == cudaSuccess);
  CHECK(cudaEventRecord(event) == cudaSuccess && cudaStreamWaitEvent(0, event) == cudaSuccess);
  cudaHostFn_t callback = count;
  callback(&calls);
  CHECK(calls == 1);
}

static void complex_numbers() {
  const cuComplex big = make_cuComplex(3e30f, 4e30f), ratio = cuCdivf(big, big);
  CHECK(fabsf(cuCabsf(big) / 5e30f - 1) < 1e-6f && fabsf(ratio.x - 1) < 1e-6f);
  const cuDoubleComplex a = make_cuDoubleComplex(1, 2), b = make_cuDoubleComplex(3, -4);
  const cuDoubleComplex sum = cuCfma(a, b, cuConj(a)), back = cuCdiv(cuCmul(a, b), b);
  CHECK(cuCreal(sum) == 12 && cuCimag(sum) == 0 && cuCabs(cuCsub(back, a)) < 1e-15);
}

#ifdef __CUDACC__
__constant__ int step;
__device__ int total;

template <int Factor>
__global__ void add(int more) {
  total += Factor * step + more;
}

static void kernels() {
  int one = 1, result = 0, grid = 0, block = 0;
  void* arguments[] = {&one};
  CHECK(cudaMemcpyToSymbolAsync(step, &one, sizeof one) == cudaSuccess);
  CHECK(cudaFuncSetCacheConfig(add<10>, cudaFuncCachePreferL1) == cudaSuccess);
  CHECK(cudaLaunchKernel(add<10>, 1, 1, arguments) == cudaSuccess);
  CHECK(cudaLaunchKernel((void*)add<100>, 1, 1, arguments, 0, 0) == cudaSuccess);
  cudaMemcpyFromSymbolAsync(&result, total, sizeof result);
  CHECK(cudaDeviceSynchronize() == cudaSuccess && result == 112);
  cudaFuncAttributes attributes;
  CHECK(cudaFuncGetAttributes(&attributes, add<10>) == cudaSuccess && attributes.ptxVersion == 80);
  cudaError_t cudaError = cudaOccupancyMaxPotentialBlockSize(&grid, &block, add<10>, 0, 128u);
  const cudaError_t success = cudaSuccess;
  CHECK(cudaError == success && block == 128);
}
#else
static void kernels() {}
#endif

int main() {
  devices();
  memory();
  streams();
  complex_numbers();
  kernels();
  puts("done");
}
