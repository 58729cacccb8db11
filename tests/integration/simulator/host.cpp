// Loads the module that the argument names, and launches its kernels in both ways.
#include <hip/hip_runtime_api.h>

#include <cstdio>

hipModule_t module;

void launch(const char* name, int blocks, void** arguments, void** extra = nullptr) {
  hipFunction_t function = nullptr;
  (void)hipModuleGetFunction(&function, module, name);
  (void)hipModuleLaunchKernel(function, blocks, 1, 1, 32, 1, 1, 0, nullptr, arguments, extra);
}

int main(int, char** words) {
  puts(hipGetErrorName(hipModuleLoadData(&module, ".version 8.0")));
  if (const hipError_t error = hipModuleLoad(&module, words[1]))
    return !puts(hipGetErrorName(error));
  hipFunction_t absent;
  puts(hipGetErrorName(hipModuleGetFunction(&absent, module, "absent")));

  hipDeviceptr_t scale;
  (void)hipModuleGetGlobal(&scale, nullptr, module, "scale");
  (void)hipMemsetD32(scale, 10, 1);
  struct {
    int* to;
    int to_bytes = 7 * sizeof(int);
    int* from;
    int from_bytes = 5 * sizeof(int);
  } packed;
  (void)hipMallocManaged(&packed.to, 8 * sizeof(int));
  (void)hipMallocManaged(&packed.from, packed.from_bytes);
  for (int i = 0; i < 8; ++i) packed.to[i] = -1;
  for (int i = 0; i < 5; ++i) packed.from[i] = i + 1;
  size_t size = sizeof packed;
  void* extra[] = {HIP_LAUNCH_PARAM_BUFFER_POINTER, &packed, HIP_LAUNCH_PARAM_BUFFER_SIZE, &size,
                   HIP_LAUNCH_PARAM_END};
  launch("copy_through_buffers", 1, nullptr, extra);
  for (int i = 0; i < 8; ++i) printf(i < 7 ? "%d " : "%d\n", packed.to[i]);

  void* arguments[] = {&packed.to};
  packed.to[0] = 0;
  launch("count_up", 1000, arguments);
  printf("%d\n", packed.to[0]);
  launch("four_instructions", 3, nullptr);
}
