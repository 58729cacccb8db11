// Which function a call means when the project, CUDA and HIP all have one of that name.
#include <algorithm>
#include <type_traits>

#include "check.h"

#define HAS_TYPE(T, ...) static_assert(std::is_same<T, decltype(__VA_ARGS__)>::value, "")

struct Hit {
  int score;
};
struct Best : Hit {};
enum class Rank { low };

__device__ void before_the_projects_own(short small, float real, int* pointer) {
  HAS_TYPE(int, min(small, small));
  HAS_TYPE(int, max(small, 1));
  HAS_TYPE(double, pow(real, 2));
#ifdef __HIP__
  HAS_TYPE(long, min(1L, 1));
  HAS_TYPE(float, max(real, 0));
  HAS_TYPE(int*, max(pointer, pointer));
  HAS_TYPE(double, powi(real, 2));
  safeAtomicAdd(&real, 1);
#endif
}

__host__ __device__ int min(const Hit&, const Hit&) { return 1; }

template <class A, class B>
__host__ __device__ typename std::enable_if<std::is_pointer<A>::value, int>::type min(A, B) {
  return 2;
}

template <class T>
__host__ __device__ int max(const T&, const T&) {
  return 3;
}

template <class T>
__host__ __device__ int rsqrt(const T*) {
  return 4;
}

template <class T>
__host__ __device__ int powi(T, unsigned) {
  return 5;
}

template <class T>
__host__ __device__ int safeAtomicAdd(T*, T) {
  return 6;
}

__host__ __device__ void check(int* pointer) {
  float real = 0;
  CHECK(powi(2.0, 2) == 5 && safeAtomicAdd(&real, 1.f) == 6);
  CHECK(min(Best(), Best()) == 1 && min(pointer, pointer) == 2 && min(pointer, 0) == 2);
  CHECK(max(Hit(), Hit()) == 3 && max(Rank::low, Rank::low) == 3 && max(pointer, pointer) == 3);
  CHECK(max('a', 'b') == 3 && max<double>(7, 8) == 3 && max<long>(7u, 8) == 3);
  CHECK(max(7, 8) == 8 && max(7.f, 8.f) == 8 && max(7u, 8) == 8 && rsqrt(pointer) == 4);
}

__global__ void kernel() { check(nullptr); }

int main() {
  check(nullptr);
  kernel<<<1, 1>>>();
  printf("done %d\n", cudaDeviceSynchronize());
}
