// The driver API's own types, beside the runtime's. Also compiled as a host file.
#include <cuda.h>
#include <cuda_runtime.h>
#include <string.h>

#include "check.h"

static int api(cudaError_t) { return 1; }
static int api(CUresult) { return 2; }

static void CUDA_CB note(CUstream, CUresult status, void* seen) {
  *static_cast<int*>(seen) = status == CUDA_SUCCESS;
}

int main() {
  CUdevice device;
  CUcontext context;
  int warp = 0, major = 0, minor = 1, version = 0, seen = 0;
  CHECK(api(cuInit(0)) == 2 && api(cudaGetLastError()) == 1);
  CHECK(cuDeviceGet(&device, 0) == CUDA_SUCCESS &&
        cuCtxCreate(&context, 0, device) == CUDA_SUCCESS);
  cuDeviceGetAttribute(&warp, CU_DEVICE_ATTRIBUTE_WARP_SIZE, device);
  cuDeviceComputeCapability(&major, &minor, device);
  cuDriverGetVersion(&version);
  CHECK(warp == 32 && major == 8 && minor == 0 && version == CUDA_VERSION);

  const int values[6] = {1, 2, 3, 4, 5, 6};
  int back[2] = {};
  CUdeviceptr memory = 0;
  CHECK(cuMemAlloc(&memory, sizeof values) == CUDA_SUCCESS && memory % 256 == 0);
  cuMemcpyHtoD(memory, values, sizeof values);
  cuMemcpyDtoH(back, memory + 4 * sizeof(int), sizeof back);
  CHECK(back[0] == 5 && back[1] == 6);

  CUDA_MEMCPY2D column = {};
  column.srcMemoryType = CU_MEMORYTYPE_DEVICE;
  column.srcDevice = memory;
  column.srcPitch = 3 * sizeof(int);
  column.srcXInBytes = column.dstPitch = column.WidthInBytes = sizeof(int);
  column.dstMemoryType = CU_MEMORYTYPE_HOST;
  column.dstHost = back;
  column.Height = 2;
  CHECK(cuMemcpy2D(&column) == CUDA_SUCCESS && back[0] == 2 && back[1] == 5);

  // The same ROCm function under both of its declarations.
  void* other;
  CHECK(cudaMalloc(&other, 8) == cudaSuccess && cuMemFree((CUdeviceptr)other) == CUDA_SUCCESS);
  CHECK(cudaFree((void*)memory) == cudaSuccess);

  CUstream stream;
  CHECK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING) == CUDA_SUCCESS);
  cuStreamAddCallback(stream, note, &seen, 0);
  CHECK(cudaStreamSynchronize(stream) == cudaSuccess && seen);

  const char* name;
  cuGetErrorName(cuDeviceGet(&device, 7), &name);
  CHECK(!strcmp(name, "CUDA_ERROR_INVALID_DEVICE"));
  CHECK(cuCtxSynchronize() == CUDA_SUCCESS && cuCtxDestroy(context) == CUDA_SUCCESS);
  puts("done");
}
