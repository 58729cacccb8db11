// The ways in which graph libraries for PyTorch use warps: 32 lanes in the arithmetic, shuffle
// overloads of their own for c10::Half, and a ROCm branch that only drops the mask.
#include <c10/util/BFloat16.h>
#include <c10/util/Half.h>

#include <ATen/cuda/Atomic.cuh>
#include <ATen/cuda/DeviceUtils.cuh>
#include <cstdio>

#ifndef USE_ROCM
#error "ROCm branches must be taken"
#endif

#define FULL_MASK 0xffffffff

__device__ inline at::Half __shfl_up_sync(const unsigned mask, const at::Half value,
                                          const unsigned delta) {
  return __shfl_up_sync(mask, value.operator __half(), delta);
}

#ifdef USE_ROCM
__device__ inline at::Half __ldg(const at::Half* from) {
  return __ldg(reinterpret_cast<const __half*>(from));
}
#endif

#define WAY(name, up_, down_, at_)         \
  struct name {                            \
    template <class T>                     \
    static __device__ T up(T v, int n) {   \
      return up_;                          \
    }                                      \
    template <class T>                     \
    static __device__ T down(T v, int n) { \
      return down_;                        \
    }                                      \
    template <class T>                     \
    static __device__ T at(T v, int n) {   \
      return at_;                          \
    }                                      \
  }
WAY(CudaBranch, __shfl_up_sync(FULL_MASK, v, n), __shfl_down_sync(FULL_MASK, v, n),
    __shfl_sync(FULL_MASK, v, n));
WAY(RocmBranch, __shfl_up(v, n), __shfl_down(v, n), __shfl(v, n));
WAY(TorchHelpers, WARP_SHFL_UP(v, n), WARP_SHFL_DOWN(v, n), WARP_SHFL(v, n));

constexpr int kThreads = 128, kRun = 11, kRow = 45;

// Sums runs of equal indices: a scan within each warp, and an atomic at each end of a run.
template <class Way, class T>
__global__ void sorted_segments(const T* in, T* out) {
  int item = threadIdx.x, lane = item & (32 - 1);
  int64_t index = item / kRun;
  T value = __ldg(in + item);
  for (int step = 1; step < 32; step *= 2) {
    T other = Way::up(value, step);
    int64_t other_index = Way::up(index, step);
    if (lane >= step && other_index == index) value += other;
  }
  int64_t next = Way::down(index, 1);
  if (lane == 32 - 1 || next != index) atomicAdd(out + index, value);
}

// A warp for each row of a sparse matrix: lanes load an entry each, and all read all of them.
template <class Way, class T>
__global__ void broadcast_rows(const T* in, T* out) {
  int row = threadIdx.x >> 5, lane = threadIdx.x & (32 - 1);
  T total = 0;
  for (int first = 0; first < kRow; first += 32) {
    T value = first + lane < kRow ? in[row * kRow + first + lane] : T(0);
    for (int source = 0; source < 32; ++source) total += Way::at(value, source);
  }
  if (lane == 17) out[row] = total;
}

// A warp for each row again, with a tree of shuffles.
template <class Way, class T>
__global__ void reduce_rows(const T* in, T* out) {
  int row = threadIdx.x / 32, lane = threadIdx.x % 32;
  T total = 0;
  for (int i = lane; i < kRow; i += 32) total += in[row * kRow + i];
  for (int step = 32 / 2; step > 0; step /= 2) total += Way::down(total, step);
  if (lane == 0) out[row] = total;
}

int checked, wrong;

template <class T>
void check(void (*kernel)(const T*, T*), int count, int group) {
  T *in, *out;
  float expected[16] = {};
  cudaMallocManaged(&in, count * sizeof(T));
  cudaMallocManaged(&out, 16 * sizeof(T));
  // Small enough for every sum to be exact in bfloat16, and different in each warp.
  for (int i = 0; i < count; ++i) expected[i / group] += in[i] = i * i % 7 * (i / 29 % 3) % 5;
  for (int i = 0; i < 16; ++i) out[i] = 0;
  kernel<<<1, kThreads>>>(in, out);
  cudaDeviceSynchronize();
  for (int i = 0; i * group < count; ++i, ++checked) wrong += float(out[i]) != expected[i];
}

template <class Way, class... Types>
void check_way(const char* name) {
  checked = wrong = 0;
  (check<Types>(sorted_segments<Way, Types>, kThreads, kRun), ...);
  (check<Types>(broadcast_rows<Way, Types>, kThreads / 32 * kRow, kRow), ...);
  (check<Types>(reduce_rows<Way, Types>, kThreads / 32 * kRow, kRow), ...);
  printf("%s: %d wrong of %d\n", name, wrong, checked);
}

int main() {
  check_way<CudaBranch, float, at::Half, at::BFloat16>("cuda");
  check_way<RocmBranch, float, at::Half, at::BFloat16>("rocm");
  check_way<TorchHelpers, float, at::Half, at::BFloat16>("torch");
}
