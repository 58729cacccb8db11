// Prints a digest of the calculator's answers to many questions, for each compute capability.
// With an argument it prints the answers themselves. It also builds with NVIDIA's header.
#include <cuda_occupancy.h>
#include <stdio.h>

#include <initializer_list>

static unsigned seed = 1, digest;
static bool is_verbose;

static int below(int end) {
  seed = seed * 1664525 + 1013904223;
  return (seed >> 8) % end;
}

static void note(const char* what, std::initializer_list<long> values) {
  if (is_verbose) printf(" %s", what);
  for (long value : values) {
    digest = digest * 31 + value;
    if (is_verbose) printf(" %ld", value);
  }
}

static void ask(const cudaOccDeviceProp& device) {
  cudaOccFuncAttributes kernel;
  kernel.maxThreadsPerBlock = below(2) ? 1024 : below(1100);
  kernel.numRegs = below(below(2) ? 65 : 260);
  kernel.sharedSizeBytes = below(2) * below(20000);
  kernel.partitionedGCConfig = cudaOccPartitionedGCConfig(below(3));
  kernel.shmemLimitConfig = cudaOccFuncShmemConfig(below(2));
  kernel.maxDynamicSharedSizeBytes = below(240000);
  kernel.numBlockBarriers = below(5);
  kernel.virtualResourceCount = below(2) * below(20);
  cudaOccDeviceState state;
  state.cacheConfig = cudaOccCacheConfig(below(4));
  state.carveoutConfig = below(2) ? -1 : below(101);
  int threads = below(below(2) ? 200 : 1100), blocks = 1 + below(6), grid = 0, block = 0;
  size_t dynamic = below(2) * below(below(2) ? 9000 : 240000), available = 0;
  note("given", {device.computeMajor, device.computeMinor, kernel.numRegs, threads, blocks,
                 (long)kernel.sharedSizeBytes, (long)dynamic, kernel.shmemLimitConfig,
                 (long)kernel.maxDynamicSharedSizeBytes, state.cacheConfig, state.carveoutConfig,
                 kernel.partitionedGCConfig, kernel.numBlockBarriers, kernel.virtualResourceCount});

  cudaOccResult r = {};
  cudaOccError status =
      cudaOccMaxActiveBlocksPerMultiprocessor(&r, &device, &kernel, &state, threads, dynamic);
  note("active", {status, r.activeBlocksPerMultiprocessor, r.limitingFactors, r.blockLimitRegs,
                  r.blockLimitSharedMem, r.blockLimitWarps, r.blockLimitBlocks,
                  r.blockLimitBarriers, r.blockLimitVirtual, r.allocatedRegistersPerBlock,
                  (long)r.allocatedSharedMemPerBlock, r.partitionedGCConfig});
  status = cudaOccMaxPotentialOccupancyBlockSize(&grid, &block, &device, &kernel, &state, dynamic);
  note("best", {status, grid, block});
  status = cudaOccMaxPotentialOccupancyBlockSizeVariableSMem(&grid, &block, &device, &kernel,
                                                             &state, [](int n) { return 80 * n; });
  note("variable", {status, grid, block});
  status =
      cudaOccAvailableDynamicSMemPerBlock(&available, &device, &kernel, &state, blocks, threads);
  note("available", {status, (long)available});
  if (is_verbose) puts("");
}

int main(int count, char**) {
  is_verbose = count > 1;
  // The capability, a multiprocessor's threads, and its shared memory in KiB.
  const int devices[][3] = {{50, 2048, 64},   {52, 2048, 96},   {60, 2048, 64},   {61, 2048, 96},
                            {70, 2048, 96},   {75, 1024, 64},   {80, 2048, 164},  {80, 2048, 64},
                            {86, 1536, 100},  {87, 1536, 164},  {89, 1536, 100},  {90, 2048, 228},
                            {100, 2048, 228}, {103, 2048, 228}, {110, 1536, 228}, {120, 1536, 100}};
  for (auto& one : devices) {
    cudaOccDeviceProp device;
    device.computeMajor = one[0] / 10;
    device.computeMinor = one[0] % 10;
    device.maxThreadsPerBlock = 1024;
    device.maxThreadsPerMultiprocessor = one[1];
    device.regsPerBlock = device.regsPerMultiprocessor = 65536;
    device.warpSize = 32;
    device.numSms = 10;
    device.sharedMemPerBlock = 48 * 1024;
    device.sharedMemPerMultiprocessor = one[2] * 1024;
    device.reservedSharedMemPerBlock = one[0] >= 80 && one[2] > 64 ? 1024 : 0;
    device.sharedMemPerBlockOptin = one[2] * 1024 - device.reservedSharedMemPerBlock;
    digest = 0;
    for (int i = 0; i < 5000; ++i) ask(device);
    if (!is_verbose) printf("%d:%08x\n", one[0], digest);
  }
}
