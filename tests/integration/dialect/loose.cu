// C++ that nvcc accepts and clang, unaided, refuses.
#include <cstdlib>

#include "check.h"
#include "loose.cuh"

template <class T>
Box<T>::Box(T start) : value(start) {}
template <class T>
Box<T>::~Box() {}
template <class T>
T Box<T>::thread() const {
  return threadIdx.x;
}
template <class T>
__device__ T Box<T>::operator()(T add) const {
  return value + add;
}
template <class T>
BOTH T Box<T>::twice() const {
  return 2 * value;
}

#define INSTANTIATE(T) template T same<T>(T);
INSTANTIATE(int)
INSTANTIATE(float)

template <>
char size_of<char>() {
  return 9;
}

// These names are HIP's or clang's, and free in CUDA.
template <class T>
__host__ __device__ T max(T a, T b) {
  return a.rank > b.rank ? a : b;
}
static __device__ unsigned __lane_id() { return 11; }
enum { MASK1 = 1 };

__host__ __device__ int never_on_the_device() { return atoi("12"); }

struct Cell {
  int rank = 5;
};

template <class T>
__device__ int exchange() {
  __shared__ __align__(64) T cells[2][2], single;
  const auto set = [=](int value) { cells[1][threadIdx.x].rank = value; };
  set(threadIdx.x + 1);
  single.rank = 10;
  __syncthreads();
  CHECK(size_t(cells) % 64 == 0 && sizeof cells == 16);
  return max(cells[1][0], cells[1][1]).rank + single.rank;
}

__global__ void later(int* out) {
  __device__ __shared__ int total;
  struct float2 pair = {1, 2};
  register int n = *out;
  total = 0;
#pragma unroll
  int sum = 0;
#pragma unroll - 1
  for (int i = 0; i < n; i++) sum += i;
#pragma unroll
#pragma unroll(2)
  for (int i = 0; i < n; i++) sum += i;
  switch (n) {
    case 3:
      int unused = 1;
      break;
    case 4:
      const int first = 100;
      int second = first;
      sum += second;
    case 5:
      sum += 1000;
    default:
      break;
  }
  const Box<int> box(3);
  CHECK(box.thread() == threadIdx.x && box(1) == 4 && box.twice() == 6 && size_of<char>() == 9);
  CHECK(exchange<Cell>() == 12 && __lane_id() == 11 && sum == 1112 && pair.y == 2 && total == 0);
}

__device__ constexpr float never_constant() { return 1 / ::log(10.f); }

template <class T>
struct Guided {
  T value;
};
template <class T>
__host__ Guided(T) -> Guided<T>;
static_assert(Guided{3}.value == 3);

#ifdef __CUDA_ARCH__
__device__ long long atomicAdd(long long* sum, long long value) {
  return atomicAdd(reinterpret_cast<unsigned long long*>(sum), value);
}
#endif

#define ON_DEVICE __device__
template <class T>
ON_DEVICE T count_in(T* sum) {
#if 1
  return atomicAdd(sum, T(2));
#endif
}

template <class T>
__global__ void count(T* sum) {
  *sum = 1;
  count_in(sum);
  CHECK(atomicAdd(sum, T(1)) == 3);
}

template <class T>
int launch_count() {
  T* sum;
  cudaMalloc(&sum, sizeof *sum);
  count<<<1, 1>>>(sum);
  T result = 0;
  cudaMemcpy(&result, sum, sizeof result, cudaMemcpyDeviceToHost);
  return result;
}

int main(int one, char**) {
  int* number;
  cudaMalloc(&number, sizeof *number);
  store<<<1, 1>>>(number, 4);
  later<<<dim3{one}, 2>>>(number);
  CHECK(launch_count<long long>() == 4);
  CHECK(never_on_the_device() == 12 && Box<int>(2).twice() == 4);
  printf("done %d\n", cudaDeviceSynchronize());
}
