"""Code that counts on independent threads. The programs in lockstep/ check their own results."""

import re
from pathlib import Path

import pytest
from support import (
    ARCH,
    ARCHS,
    TESTS,
    assert_all_ok,
    build,
    nvcc,
    run,
    simulate,
    write,
)

PROGRAMS = Path(__file__).with_name("lockstep")


@pytest.mark.core
@pytest.mark.parametrize("name", ["locks", "branches"])
def test_threads_of_one_wave_wait_for_each_other(name, tmp_path):
    assert_all_ok(build(PROGRAMS / f"{name}.cu", tmp_path), ARCHS)


def test_a_lock_may_be_in_another_file(tmp_path):
    files = {
        "lock.cu": """
            __device__ void lock(int* word) { while (atomicCAS(word, 0, 1)) {} __threadfence(); }
            __device__ void unlock(int* word) { __threadfence(); atomicExch(word, 0); }""",
        "main.cu": """#include <cstdio>
            __device__ void lock(int*), unlock(int*);
            __device__ int word, total;
            __global__ void count() { lock(&word); total += threadIdx.x; unlock(&word); }
            int main() {
              int result;
              count<<<1, 64>>>();
              cudaMemcpyFromSymbol(&result, total, sizeof result);
              printf("%d", result);
            }""",
    }
    program = build(
        write(tmp_path, files) / "main.cu", tmp_path, "lock.cu", "-rdc=true", archs=[ARCH]
    )
    assert simulate(ARCH, program) == "2016"


BEHIND_A_POINTER = """#include <cstdio>
#include <cstdlib>
__device__ int word, total;
struct Lock {
  __device__ virtual void take() { while (atomicCAS(&word, 0, 1)) {} }
};
__global__ void count() {
  Lock own, *volatile lock = &own;
  lock->take();
  atomicAdd(&total, 1);
  atomicExch(&word, 0);
}
int main(int, char** threads) {
  int result;
  count<<<2, atoi(threads[1])>>>();
  cudaMemcpyFromSymbol(&result, total, sizeof result);
  printf("%d", result);
}"""


def test_what_cannot_work_stops_at_its_line_and_only_when_it_happens(tmp_path):
    program = build(BEHIND_A_POINTER, tmp_path, archs=[ARCH])
    assert simulate(ARCH, program, 1) == "2"
    stopped = run(TESTS / "simulator" / "run", ARCH, program, 2, check=False)
    assert stopped.returncode != 0
    assert re.search(
        r"main.cu:5: .*hipbuild: error: threads of one wave", stopped.stdout + stopped.stderr
    )


LOOKALIKES = """
#define KERNEL(name) extern "C" __global__ void name(int* p, float* f, int n)
KERNEL(retry) {
  int old = *p, assumed;
  do {
    assumed = old;
    old = atomicCAS(p, assumed, __float_as_int(fmaxf(f[threadIdx.x], __int_as_float(assumed))));
  } while (assumed != old);
  f[threadIdx.x] = old;
}
KERNEL(hash_table) {
  int slot = threadIdx.x;
  while (atomicCAS(p + slot, 0, n) != 0) slot = (slot + 1) % n;
  f[slot] = 1;
}
KERNEL(tickets) { for (int i; (i = atomicAdd(p, 1)) < n;) f[i] = i; }
KERNEL(a_branch_for_each_warp) {
  int v = p[threadIdx.x];
  if ((blockIdx.x * blockDim.x + threadIdx.x) / 32 < n) p[1] = __shfl_xor_sync(~0u, v, 1);
  else f[2] = __shfl_xor_sync(~0u, v, 2);
}
KERNEL(a_branch_for_each_block) {
  if (p[blockIdx.x] > 0) { f[threadIdx.x] = 1; __syncthreads(); p[0] = f[0]; }
  else { p[threadIdx.x] = 2; __syncthreads(); f[0] = p[0]; }
}
KERNEL(early_return) {
  if (threadIdx.x >= n) return;
  for (int i = 0; i < n; i++) { f[threadIdx.x] += i; __syncthreads(); }
  __syncthreads();
}
KERNEL(block_sum) {
  __shared__ int sums[32];
  int v = p[threadIdx.x];
  for (int step = 16; step; step /= 2) v += __shfl_down_sync(~0u, v, step);
  if (threadIdx.x % 32 == 0) sums[threadIdx.x / 32] = v;
  __syncthreads();
  if (threadIdx.x < n) p[0] = __shfl_down_sync(~0u, sums[threadIdx.x], 1);
}
KERNEL(own_active_lanes) {
  if (p[threadIdx.x]) f[0] = __shfl_sync(__activemask(), n, 0);
  else p[0] = __shfl_sync(__activemask(), n, 1);
}
"""
LOCK = "KERNEL(lock) { while (atomicCAS(p, 0, 1)) {} f[0] += 1; atomicExch(p, 0); }"


def test_code_that_only_looks_similar_is_left_as_it_is(tmp_path):
    def needs_scheduler(source):
        write(tmp_path, {"main.cu": source})
        return "scheduler.hip" in nvcc("-v", "-c", "main.cu", cwd=tmp_path).stderr

    assert not needs_scheduler(LOOKALIKES)
    assert needs_scheduler(LOOKALIKES + LOCK)
