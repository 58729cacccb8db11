// nvcc's host functions, atomics, memory intrinsics, and a project's own versions of them.
#include <cuda_bf16.h>

#include <algorithm>
#include <cmath>
#include <type_traits>

#include "check.h"

// What CUDA lacks and HIP has, then what HIP lacks and CUDA has.
__device__ float atomicMax(float*, float) { return 1; }
template <class T>
__device__ T atomicMin(T*, T) {
  return 2;
}
static __device__ unsigned __vsub4(unsigned, unsigned) { return 3; }
template <class T>
__device__ T __ldlu(const T*) {
  return 4;
}
__device__ half hlog10(half) { return 5; }

struct Memory {
  int sum, largest, least;
  unsigned wraps;
  float real;
  float4 from, to[3];
  half scalars[2];
  half2 pair;
  nv_bfloat16 brain;
  nv_bfloat162 brains;
};
__device__ Memory memory = {0, 0, 0, 0, 0, {1, 2, 3, 4}};

template <int A, int B>
constexpr int sum = A + B;

__global__ void __launch_bounds__(sum<100, 28>, 32, 1) accumulate() {
  __shared__ half2 near;
  if (threadIdx.x == 0) near = half2(0, 0);
  __syncthreads();
  atomicAdd_block(&memory.sum, 3);
  atomicSub_block(&memory.sum, 1);
  atomicMax_block(&memory.largest, threadIdx.x);
  atomicMin(&memory.least, -int(threadIdx.x));
  atomicInc_system(&memory.wraps, 6);
  atomicAdd(&memory.scalars[1], 1);
  atomicAdd(&memory.brain, 2);
  atomicAdd(&memory.brains, nv_bfloat162(1, -1));
  atomicAdd(&near, half2(1, 2));
  __nanosleep(100);
  __syncthreads();
  if (threadIdx.x == 0) atomicAdd(&memory.pair, near);
}

__global__ void inspect(const __grid_constant__ int index) {
  CHECK(memory.sum == 200 && memory.largest == 99 && memory.least == -99 && memory.wraps == 2);
  CHECK(float(memory.scalars[0]) == 0 && float(memory.scalars[1]) == 100);
  CHECK(memory.pair == half2(100, 200) && memory.brains == nv_bfloat162(100, -100));
  CHECK(float(memory.brain) == 200);

  CHECK(atomicMax(&memory.real, 9) == 1 && atomicMin(&memory.real, 9.0f) == 2);
  CHECK(__vsub4(0, 0) == 3 && __ldlu(&memory.real) == 4 && float(hlog10(half(1))) == 5);

  __stcg(&memory.to[0], __ldcs(&memory.from));
  __stcs(&memory.to[1], __ldcg(&memory.to[0]));
  __stwt(&memory.to[2], __ldcv(&memory.to[1]));
  __stwb(&memory.scalars[0], __ldcg(&memory.scalars[1]));
  CHECK(memory.to[2].x == 1 && memory.to[2].w == 4 && float(__ldg(memory.scalars)) == 100);

  if (index < 0) __trap();
  __shared__ int words[4];
  words[index + 1] = 42;
  CHECK(*(int*)__cvta_shared_to_generic(__cvta_generic_to_shared(words + index) + 4) == 42);
  CHECK(__isShared(words) && !__isGlobal(words) && __isGlobal(&memory) && !__isShared(&memory));
  static_assert(std::is_same<decltype(rsqrt(1.0f)), float>::value, "");
}

bool near(double value, double wanted) { return std::fabs(value / wanted - 1) < 1e-13; }

int main(int one, char**) {
  CHECK(min(5000000000ul * one, 6000000000ul) == 5000000000 && max(-1ll, -5ll << 32) == -1);
  CHECK(max(0.5f, 0.25) == 0.5 && min(NAN, 2.0f) == 2 && max(-one, 1u) == ~0u);
  {
    using namespace std;
    CHECK(min(size_t{3}, size_t{4}) == 3 && max(1.5, 2.5) == 2.5 && ullmax(1, 2) == 2);
  }
  CHECK(rsqrtf(16) == 0.25f && rcbrt(8.0) == 0.5 && sinpi(1e15 + 0.5) == 1 && cospi(0.5) == 0);
  CHECK(near(normcdf(1.0), 0.8413447460685429) && near(normcdfinv(0.975), 1.959963984540054));
  CHECK(near(erfcx(1.0), 0.4275835761558070) && near(erfcx(100.0), 0.005641613782989433));
  for (double y : {1e-300, 1e-9, 0.3, 0.6, 0.999999}) {
    CHECK(near(erf(erfinv(-y)), -y) && near(erfc(erfcinv(1 + y)), 1 + y));
    CHECK(near(log(erfc(erfcinv(y))) - 1, log(y) - 1));
  }
  CHECK(std::isinf(erfinv(1.0)) && std::isnan(erfinv(2.0)) && std::isnan(erfcinv(-1.0)));

  accumulate<<<1, 100>>>();
  inspect<<<1, 1>>>(one);
  printf("done %d\n", cudaDeviceSynchronize());
}
