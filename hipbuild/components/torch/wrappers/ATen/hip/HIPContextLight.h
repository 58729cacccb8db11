// torch's library reports the device as HIP does. An extension gets it as its kernels see it.
#pragma once
#pragma GCC system_header

#if __has_include(<hipbuild/config.h>)
#include <c10/core/Device.h>
#include <c10/util/Exception.h>
#include <cuda_runtime_api.h>

#include <vector>

namespace hipbuild {

// It is never freed, because destructors of other statics may still ask.
static inline std::vector<hipDeviceProp_t>& all_device_properties() {
  static auto& all = *new auto([] {
    int count = 0;
    hipError_t status = hipGetDeviceCount(&count);
    std::vector<hipDeviceProp_t> found(count);
    for (int device = 0; device < count && status == hipSuccess; ++device) {
      status = cudaGetDeviceProperties(&found[device], device);
    }
    TORCH_CHECK(status == hipSuccess,
                "cannot get the GPUs' properties: ", hipGetErrorString(status));
    return found;
  }());
  return all;
}

}  // namespace hipbuild

// torch's own declarations then redeclare these functions, and not those in its library.
namespace at::cuda {

static inline hipDeviceProp_t* getDeviceProperties(c10::DeviceIndex index) {
  auto& all = hipbuild::all_device_properties();
  int device = index;
  if (device == -1) (void)hipGetDevice(&device);
  TORCH_CHECK(device >= 0 && device < int(all.size()), "there is no GPU with the index ", device);
  return &all[device];
}

static inline hipDeviceProp_t* getCurrentDeviceProperties() { return getDeviceProperties(-1); }

}  // namespace at::cuda
#endif

#include_next <ATen/hip/HIPContextLight.h>
