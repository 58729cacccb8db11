// Names that CUDA 12.8 and 13 added, and some rare old ones.
#include <cuda_pipeline_primitives.h>

#include <nvfunctional>

#include "check.h"

static_assert(alignof(double4_32a) == 32 && alignof(ulong4_16a) == 16, "");

struct alignas(8) Pair {
  int a, b;
};
struct Large {
  int terms[20];
  __host__ __device__ int operator()(int i) const { return terms[i]; }
};

__host__ __device__ int twice(int x) { return 2 * x; }
int on_host(int x) { return x + 1; }

__host__ __device__ void check_functions(int one) {
  nvstd::function<long(int)> f = twice, g = [=](int x) { return x + one; }, none;
  CHECK(f(4) == 8 && g(4) == 5 && !none && none == nullptr && f != nullptr);
  swap(f, g);
  none = Large{{7, 8}};
  CHECK(f(4) == 5 && g(4) == 8 && none(one) == 8);
  g = none;
  none = static_cast<int (*)(int)>(nullptr);
  CHECK(g(0) == 7 && !none);
}

__global__ void count(int* totals, float* sum) {
  const int rank = threadIdx.x;
  cudaGridDependencySynchronize();
  __nv_atomic_add(totals, rank, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_fetch_sub(totals + 1, 2, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_BLOCK);
  __nv_atomic_max(totals + 2, rank, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_SYSTEM);
  __nv_atomic_xor(totals + 3, rank + 1, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_SYSTEM);
  __nv_atomic_fetch_add(sum, 0.5f, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_DEVICE);
  CHECK(syncthreads_count(rank % 4) == 75 && syncthreads_or(rank) && !syncthreads_and(rank));
  cudaTriggerProgrammaticLaunchCompletion();
}

__global__ void single(Pair* pair, int* word, int one) {
  Pair first{1, 2}, second{3, 4}, seen;
  __nv_atomic_store(pair, &first, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_exchange(pair, &second, &seen, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
  CHECK(seen.b == 2);
  __nv_atomic_load(pair, &seen, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE);
  int expected = 5;
  for (int round = 0; round < 2; round++) {
    const bool swapped =
        __nv_atomic_compare_exchange_n(word, &expected, 9, false, __NV_ATOMIC_ACQ_REL,
                                       __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE);
    CHECK(swapped == round && expected == 0);
  }
  CHECK(seen.a == 3 && __nv_atomic_load_n(word, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK) == 9);

  __shared__ Pair copied;
  __nv_memcpy_async_shared_global_8(&copied, pair, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  CHECK(copied.a == 3 && copied.b == 0 && __isCtaShared(&copied) && !__isCtaShared(pair));

  const float2 ones = {float(one), -1}, tiny = {1e-9f, 1e-9f};
  CHECK(__fadd2_ru(ones, tiny).x > 1 && __fadd2_rn(ones, tiny).y == -1);
  CHECK(__ffma2_rz(ones, ones, tiny).y == 1 && __fmul2_rd(ones, tiny).y == -1e-9f);
  CHECK(dadd(one, 1e-30, cudaRoundPosInf) > 1 && dsub(one, 1e-30) == 1 && dmul(one, 3) == 3);
  CHECK(double2int(one + 0.7) == 1 && double2ll(one - 1.5, cudaRoundMinInf) == -1);
  CHECK(ull2double(~0ull * one, cudaRoundZero) < 0x1p64 &&
        fma(1.0, 1.0, -1e-30, cudaRoundZero) < 1);
  CHECK(__nv_bswap32(0x01020304) == 0x04030201 && make_double4_32a(1, 2, 3, 4).w == 4);
  check_functions(one);
}

int main(int one, char**) {
  int* totals;
  cudaMallocManaged(&totals, 8 * sizeof(int));
  cudaMemset(totals, 0, 8 * sizeof(int));
  float* sum = reinterpret_cast<float*>(totals + 4);
  count<<<1, 100>>>(totals, sum);
  single<<<1, 1>>>(reinterpret_cast<Pair*>(totals + 6), totals + 5, one);
  const int status = cudaDeviceSynchronize();
  CHECK(totals[0] == 4950 && totals[1] == -200 && totals[2] == 99 && totals[3] == 100 &&
        *sum == 50);
  check_functions(one);
  CHECK(nvstd::function<int(int)>(on_host)(1) == 2);
  printf("done %d\n", status);
}
