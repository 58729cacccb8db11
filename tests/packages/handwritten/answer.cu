__global__ void compute(int* out) { *out = __popc(__ballot_sync(0xffffffff, true)) + 10; }

// The build warns of this, and pip must not hide that.
extern "C" const char* driver() { return "libcuda.so.1"; }

extern "C" const char* origin() { return __FILE__; }

extern "C" int answer() {
  int *device, host;
  cudaMalloc(&device, sizeof host);
  compute<<<1, 64>>>(device);
  cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost);
  return host;
}
