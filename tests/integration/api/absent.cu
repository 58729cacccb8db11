// Hints, questions about what AMD GPUs lack, and calls that cannot be served. Also a host file.
#include <cuda.h>
#include <cudaTypedefs.h>
#include <cuda_runtime.h>
#include <string.h>

#include "check.h"

static int attribute(cudaDeviceAttr which) {
  int value = -7;
  CHECK(cudaDeviceGetAttribute(&value, which, 0) == cudaSuccess);
  return value;
}

static void questions() {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  CHECK(attribute(cudaDevAttrClusterLaunch) == 0 && attribute(cudaDevAttrMpsEnabled) == 0);
  CHECK(attribute(cudaDevAttrMemSyncDomainCount) == 1 && attribute(cudaDevAttrNumaId) == -1);
  CHECK(attribute(cudaDevAttrMaxSurface2DHeight) == device.maxSurface2D[1]);
  CHECK(attribute(cudaDevAttrMaxTexture2DLinearPitch) == device.maxTexture2DLinear[2]);
  CHECK(!device.sparseCudaArraySupported);
  int value = -7;
  CHECK(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_TENSOR_MAP_ACCESS_SUPPORTED, 0) ==
            CUDA_SUCCESS &&
        value == 0);
#ifndef USE_ROCM
  for (int number = 1; number < CU_DEVICE_ATTRIBUTE_MAX; number++) {
    if (cuDeviceGetAttribute(&value, (CUdevice_attribute)number, 0)) printf("%d fails\n", number);
  }
#endif
  CHECK(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_CLUSTER_LAUNCH, 9) != CUDA_SUCCESS);
  CHECK(cudaGetLastError() == cudaErrorInvalidDevice);
#if CUDART_VERSION >= 13000
  const cudaAtomicOperation operations[] = {cudaAtomicOperationIntegerAdd, cudaAtomicOperationOr};
  unsigned capabilities[] = {9, 9};
  CHECK(cudaDeviceGetHostAtomicCapabilities(capabilities, operations, 2, 0) == cudaSuccess);
  CHECK(!capabilities[0] && !capabilities[1]);
#endif
  cudaLaunchConfig_t how = {};
  value = -7;
  CHECK(cudaOccupancyMaxActiveClusters(&value, (const void*)questions, &how) == cudaSuccess &&
        value == 0);
}

static void hints() {
  size_t size = 1;
  CHECK(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 1 << 20) == cudaSuccess);
  CHECK(cudaDeviceGetLimit(&size, cudaLimitPersistingL2CacheSize) == cudaSuccess && size == 0);
  CHECK(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 1 << 24) == cudaSuccess);
  CHECK(cuCtxGetLimit(&size, CU_LIMIT_PRINTF_FIFO_SIZE) == CUDA_SUCCESS && size == 1 << 24);

  cudaStream_t stream;
  int least, greatest;
  cudaDeviceGetStreamPriorityRange(&least, &greatest);
  cudaStreamCreateWithPriority(&stream, 0, greatest);
  cudaStreamAttrValue value = {};
  value.accessPolicyWindow.hitProp = cudaAccessPropertyPersisting;
  CHECK(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value) ==
        cudaSuccess);
  CHECK(cudaStreamGetAttribute(stream, cudaStreamAttributePriority, &value) == cudaSuccess &&
        value.priority == greatest);
  CHECK(cudaCtxResetPersistingL2Cache() == cudaSuccess && cudaInitDevice(0, 0, 0) == cudaSuccess);
  CHECK(cudaGetLastError() == cudaSuccess);
}

static void contexts() {
  CUcontext old_way = NULL, new_way = NULL, found = NULL;
  CUctxCreateParams how = {};
  CHECK(cuCtxCreate(&old_way, 0, 0) == CUDA_SUCCESS);
  CHECK(cuCtxCreate(&new_way, &how, 0, 0) == CUDA_SUCCESS && new_way);
  CHECK(::cuCtxCreate(&new_way, nullptr, 0, 0) == CUDA_SUCCESS);
  unsigned version = 0;
  unsigned long long id = 0;
  CHECK(cuCtxGetApiVersion(new_way, &version) == CUDA_SUCCESS && version == 3020);
  CHECK(cuCtxGetId(new_way, &id) == CUDA_SUCCESS && id);
  CHECK(cuStreamGetCtx(NULL, &found) == CUDA_SUCCESS && found == new_way);

  // A table of functions under their own names, as loaders of the driver have.
  struct {
    decltype(::cuCtxCreate)* cuCtxCreate;
  } driver = {&cuCtxCreate};
#if CUDA_VERSION >= 13000
  CHECK(driver.cuCtxCreate(&new_way, &how, 0, 0) == CUDA_SUCCESS);
#else
  CHECK(driver.cuCtxCreate(&old_way, 0, 0) == CUDA_SUCCESS);
#endif
}

static void memory() {
  int* managed;
  cudaMallocManaged(&managed, 64);
  const cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0};
  const CUmemLocation host = {CU_MEM_LOCATION_TYPE_HOST, 0};
  CHECK(cudaMemAdvise(managed, 64, cudaMemAdviseSetPreferredLocation, 0) == cudaSuccess);
  CHECK(cudaMemAdvise(managed, 64, cudaMemAdviseSetPreferredLocation, gpu) == cudaSuccess);
  CHECK(cudaMemPrefetchAsync(managed, 64, 0) == cudaSuccess);
  CHECK(cudaMemPrefetchAsync(managed, 64, gpu, 0) == cudaSuccess);
  CHECK(cuMemAdvise((CUdeviceptr)managed, 64, CU_MEM_ADVISE_SET_READ_MOSTLY, 0) == CUDA_SUCCESS);
  CHECK(cuMemAdvise((CUdeviceptr)managed, 64, CU_MEM_ADVISE_SET_READ_MOSTLY, host) == CUDA_SUCCESS);

  int sources[2] = {3, 4};
  void *to[] = {managed + 1, managed}, *from[] = {sources, sources + 1};
  size_t sizes[] = {sizeof(int), sizeof(int)}, start = 0, failed = 0;
  cudaMemcpyAttributes how = {cudaMemcpySrcAccessOrderDuringApiCall};
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  CHECK(cudaMemcpyBatchAsync(to, from, sizes, 2, &how, &start, 1, &failed, stream) == cudaSuccess);
  CHECK(managed[0] == 4 && managed[1] == 3 && failed == SIZE_MAX);
  sources[0] = 5;
  CHECK(cudaMemcpyBatchAsync(to, from, sizes, 1, &how, &start, 1, stream) == cudaSuccess);
  CHECK(cuMemcpyPeer((CUdeviceptr)managed, NULL, (CUdeviceptr)(managed + 1), NULL, 4) ==
        CUDA_SUCCESS);
  CHECK(cudaDeviceSynchronize() == cudaSuccess && managed[0] == 5);
}

static void entry_points() {
  void* address = NULL;
  CUdriverProcAddressQueryResult result;
  int warp = 0;
  CHECK(cuGetProcAddress("cuDeviceGetAttribute", &address, CUDA_VERSION, 0, &result) ==
        CUDA_SUCCESS);
  CHECK(result == CU_GET_PROC_ADDRESS_SUCCESS &&
        ((PFN_cuDeviceGetAttribute_v2000)address)(&warp, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 0) ==
            CUDA_SUCCESS &&
        warp == 32);
  cuGetProcAddress("cuCtxCreate", &address, 12050, 0, &result);
  CHECK(address == (void*)cuCtxCreate_v4);
  cuGetProcAddress("cuCtxGetId", &address, 11000, 0, &result);
  CHECK(!address && result == CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT);

  cudaDriverEntryPointQueryResult found;
  CUdeviceptr memory = 0;
  cudaGetDriverEntryPointByVersion("cuMemAlloc", &address, 12000, cudaEnableDefault, &found);
  CHECK(found == cudaDriverEntryPointSuccess &&
        ((PFN_cuMemAlloc_v3020)address)(&memory, 4) == CUDA_SUCCESS && memory);
  CHECK(cudaGetDriverEntryPoint("cuTensorMapEncodeTiled", &address, cudaEnableDefault, &found) ==
        cudaSuccess);
  CHECK(!address && found == cudaDriverEntryPointSymbolNotFound);
}

// Each is reported once.
static void unsupported() {
  CUtensorMap map;
  static_assert(sizeof map == 128 && alignof(CUtensorMap) >= 64, "");
  for (int time = 0; time < 2; time++) {
    CHECK(cuTensorMapReplaceAddress(&map, NULL) == CUDA_ERROR_NOT_SUPPORTED);
    CHECK(cudaGraphConditionalHandleCreate(NULL, NULL) == cudaErrorNotSupported);
    CHECK(cudaGetLastError() == cudaErrorNotSupported && cudaGetLastError() == cudaSuccess);
  }
}

int main() {
  const CUresult started = CUDA_SUCCESS;
  CHECK(cuInit(0) == started);
  questions();
  hints();
  contexts();
  memory();
  entry_points();
  unsupported();
  puts("done");
}
