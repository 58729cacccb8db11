// CUB's extremes of 16-bit floats, and its bit functions at full width.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>

#include "check.cuh"

struct Data {
  __nv_bfloat16 negative[3], largest;
  __half positive[3], least[2];
  cub::KeyValuePair<int, __nv_bfloat16> found;
  int offsets[3];
  alignas(256) char storage[4096];
};

__global__ void inspect(const Data* data) {
  CHECK(float(data->largest) == -3 && data->found.key == 1 && float(data->found.value) == -3);
  CHECK(float(data->least[0]) == 65504 && float(data->least[1]) == 3);
#if CUB_VERSION < 300000
  unsigned word;
  cub::BFI(word, 1, 0x87654321, 0, 32);
  CHECK(cub::BFE(word, 0, 32) == 0x87654321 && cub::BFE(word, 28, 8) == 8);
  CHECK(cub::PRMT(word, 0, 0x48b3) == 0xff87);
#endif
}

int main() {
  Data* data;
  cudaMallocManaged(&data, sizeof *data);
  *data = {{-4, -3, -5}, 0, {4, 3, 5}, {}, {}, {0, 0, 3}};
  size_t bytes = sizeof data->storage;
  cub::DeviceReduce::Max(data->storage, bytes, data->negative, &data->largest, 3);
  cub::DeviceReduce::ArgMax(data->storage, bytes, data->negative, &data->found, 3);
  cub::DeviceSegmentedReduce::Min(data->storage, bytes, data->positive, data->least, 2,
                                  data->offsets, data->offsets + 1);
  inspect<<<1, 1>>>(data);
  report("limits");
}
