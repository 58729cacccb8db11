// The parts of libcu++ that call the driver, which it would look for in libcuda.so.1, and its
// hints.
#include <cuda/annotated_ptr>
#include <cuda/devices>
#include <cuda/std/mdspan>
#include <cuda/stream>

#include "compare.cuh"

__global__ void transpose(const int* in, int* out) {
  cuda::annotated_ptr<const int, cuda::access_property::persisting> from(in);
  cuda::std::mdspan to(out, 3, 2);
  to(threadIdx.x, threadIdx.y) = from[threadIdx.y * 3 + threadIdx.x];
}

int main() {
  Array<int> in({1, 2, 3, 4, 5, 6}), out(6);
  cudaStream_t handle;
  cudaStreamCreate(&handle);
  cuda::stream_ref stream(handle);
  transpose<<<1, dim3(3, 2), 0, stream.get()>>>(in.data, out.data);
  stream.sync();
  report("stream", stream.is_done() && out.starts_with({1, 4, 2, 5, 3, 6}));
  report("devices", cuda::devices[0].attribute(cuda::device_attributes::warp_size) == 32);
}
