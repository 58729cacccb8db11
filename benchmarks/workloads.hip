// Four kinds of kernel for timing the simulator. The argument picks one, and it checks its result.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <cmath>
#include <string>

template <class T>
T* shared_with_gpu(size_t count, T value) {
  T* data = nullptr;
  (void)hipMallocManaged(&data, count * sizeof(T));
  std::fill_n(data, count, value);
  return data;
}

constexpr int kTile = 16;

__global__ void multiply(const float* a, const float* b, float* c, int n) {
  __shared__ float left[kTile][kTile], right[kTile][kTile];
  const int x = threadIdx.x, y = threadIdx.y;
  const int row = blockIdx.y * kTile + y, column = blockIdx.x * kTile + x;
  float sum = 0;
  for (int start = 0; start < n; start += kTile) {
    left[y][x] = a[row * n + start + x];
    right[y][x] = b[(start + y) * n + column];
    __syncthreads();
    for (int k = 0; k < kTile; ++k) sum += left[y][k] * right[k][x];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

bool tiled_product() {
  constexpr int n = 512;
  float* c = shared_with_gpu(n * n, 0.f);
  multiply<<<dim3(n / kTile, n / kTile), dim3(kTile, kTile)>>>(shared_with_gpu(n * n, 2.f),
                                                               shared_with_gpu(n * n, 3.f), c, n);
  (void)hipDeviceSynchronize();
  return std::count(c, c + n * n, 6.f * n) == n * n;
}

__global__ void add_up(const int* values, int* total) {
  int sum = values[blockIdx.x * blockDim.x + threadIdx.x];
  for (int step = warpSize / 2; step > 0; step /= 2) sum += __shfl_down(sum, step);
  if (threadIdx.x % warpSize == 0) atomicAdd(total, sum);
}

bool reduction() {
  constexpr int n = 1 << 23;
  int* total = shared_with_gpu(1, 0);
  add_up<<<n / 256, 256>>>(shared_with_gpu(n, 3), total);
  (void)hipDeviceSynchronize();
  return *total == 3 * n;
}

__global__ void transform(float* values) {
  float& x = values[blockIdx.x * blockDim.x + threadIdx.x];
  x = expf(-x) * sinf(x) / sqrtf(1 + x);
}

bool functions() {
  constexpr int n = 1 << 22;
  float* values = shared_with_gpu(n, 0.5f);
  transform<<<n / 256, 256>>>(values);
  (void)hipDeviceSynchronize();
  const float wanted = std::exp(-0.5) * std::sin(0.5) / std::sqrt(1.5);
  return std::all_of(values, values + n, [=](float x) { return std::fabs(x - wanted) < 1e-6f; });
}

__host__ __device__ int collatz_steps(unsigned long long n) {
  int steps = 0;
  for (; n != 1; ++steps) n = n % 2 ? 3 * n + 1 : n / 2;
  return steps;
}

__global__ void count_steps(int* steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  steps[i] = collatz_steps(i + 1);
}

bool divergence() {
  constexpr int n = 1 << 18;
  int* steps = shared_with_gpu(n, 0);
  count_steps<<<n / 256, 256>>>(steps);
  (void)hipDeviceSynchronize();
  for (int i = 0; i < n; i += 97) {
    if (steps[i] != collatz_steps(i + 1)) return false;
  }
  return true;
}

int main(int, char** arguments) {
  const std::string name = arguments[1];
  return !(name == "product"     ? tiled_product()
           : name == "reduction" ? reduction()
           : name == "functions" ? functions()
                                 : name == "divergence" && divergence());
}
