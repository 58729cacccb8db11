"""Kernels without launch bounds: they do not spill, and take every block that NVIDIA would."""

import re

import pytest
from support import ARCH, ARCHS, build, instructions, nvcc, simulate, write

KERNELS = """
template <int N, class T>
__device__ void outer(const T* in, T* out, int steps) {
  T sum[N][N] = {};
  for (int s = 0; s < steps; s++) {
    const T* p = in + (s * blockDim.x + threadIdx.x) % 7;
#pragma unroll
    for (int i = 0; i < N * N; i++) sum[i / N][i % N] += p[i / N] * p[N + i % N];
  }
#pragma unroll
  for (int i = 0; i < N * N; i++) out[i * blockDim.x + threadIdx.x] = sum[i / N][i % N];
}
#define KERNEL(name, N, T, ...) \\
  extern "C" __global__ void __VA_ARGS__ name(const T* in, T* out, int n) { outer<N>(in, out, n); }
KERNEL(small, 7, float)
KERNEL(large, 12, float)
KERNEL(doubles, 7, double)
KERNEL(bounded, 12, float, __launch_bounds__(1024))
KERNEL(limited, 12, float, __maxnreg__(96))
"""
MAIN = """
#include <cstdio>
template <class T>
void launch(void (*kernel)(const T*, T*, int)) {
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, kernel);
  const int threads = attributes.maxThreadsPerBlock;
  T* data;
  cudaMallocManaged(&data, (32 + 144 * threads) * sizeof(T));
  for (int i = 0; i < 32; i++) data[i] = 2;
  kernel<<<1, threads>>>(data, data + 32, 3);
  cudaDeviceSynchronize();
  printf("%d ", data[32 + 49 * threads - 1] == 12 ? threads : 0);
}
int main() { launch(small), launch(large), launch(doubles), launch(bounded), launch(limited); }
"""


def limits(program, arch):
    return [int(word) for word in simulate(arch, program).split()]


@pytest.mark.core
def test_the_largest_block_is_no_smaller_than_on_nvidia(tmp_path):
    program = build(KERNELS + MAIN, tmp_path)
    # `nvcc -arch=sm_80 -res-usage` gives them 72, 168, 128, 64 and 96 registers, which allow
    # 896, 384, 512, 1,024 and 640 threads.
    for arch in ARCHS:
        assert limits(program, arch) == [1024, 384, 512, 1024, 640]


def test_a_limit_on_registers_keeps_large_blocks(tmp_path):
    program = build(KERNELS + MAIN, tmp_path, "-maxrregcount=64", archs=[ARCH])
    assert limits(program, ARCH) == [1024, 1024, 1024, 1024, 640]


def test_only_the_kernel_with_bounds_spills(tmp_path):
    nvcc("-c", write(tmp_path, {"main.cu": KERNELS}) / "main.cu", cwd=tmp_path)
    code = instructions(tmp_path / "main.o")
    spilling = {name for name in code if re.search("scratch_", " ".join(code[name]))}
    assert spilling - {"limited"} == {"bounded"}
