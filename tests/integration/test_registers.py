"""Kernels without launch bounds: they do not spill, and take every block that NVIDIA would."""

import pytest
from support import ARCH, ARCHS, build, instructions, nvcc, simulate, write

KERNELS = """
template <int N, class T>
__device__ __forceinline__ void outer(const T* in, T* out, int steps) {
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
KERNEL(integers, 10, int)

// nvcc does not unroll this inner loop, so its array is in memory.
extern "C" __global__ void rolled(const float* in, float* out, int steps) {
  float sum[100] = {};
  for (int s = 0; s < steps; s++)
    for (int i = 0; i < 100; i++) sum[i] += expf(in[s * 100 + i + threadIdx.x]) / sum[i];
  for (int i = 0; i < 100; i++) out[i * blockDim.x + threadIdx.x] = sum[i];
}
// It works these out from the counter.
extern "C" __global__ void counters(int* out, int steps) {
  int at[100];
#pragma unroll
  for (int i = 0; i < 100; i++) at[i] = threadIdx.x * i;
  for (int s = 0; s < steps; s++)
#pragma unroll
    for (int i = 0; i < 100; i++) out[at[i]] = s, at[i] += steps;
}
"""
MAIN = """
#include <cstdio>
template <class Kernel>
int limit(Kernel kernel) {
  cudaFuncAttributes attributes;
  cudaFuncGetAttributes(&attributes, kernel);
  return printf("%d ", attributes.maxThreadsPerBlock), attributes.maxThreadsPerBlock;
}
int main() {
  const int threads = limit(large);
  limit(small), limit(doubles), limit(bounded), limit(limited), limit(integers);
  limit(rolled), limit(counters);
  float* data;
  cudaMallocManaged(&data, (32 + 144 * threads) * sizeof *data);
  for (int i = 0; i < 32; i++) data[i] = 2;
  large<<<1, threads>>>(data, data + 32, 3);
  cudaDeviceSynchronize();
  return data[31 + 144 * threads] != 12;
}
"""
# For each kernel in that order, the largest block that the registers of `nvcc -arch=sm_80
# -res-usage` allow: 168, 72, 128, 64, 96, 128, 32 and 32.
ON_NVIDIA = [384, 896, 512, 1024, 640, 512, 1024, 1024]


def limits(folder, arch, *flags):
    program = build(KERNELS + MAIN, folder, *flags, archs=[arch])
    return [int(word) for word in simulate(arch, program).split()]


@pytest.mark.parametrize(
    ("arch", "flags"),
    [
        pytest.param(ARCH, "-O3", marks=pytest.mark.core),
        pytest.param(ARCHS[1], "-rdc=true", marks=pytest.mark.slow),
    ],
)
def test_the_largest_block_is_no_smaller_than_on_nvidia(arch, flags, tmp_path):
    found = limits(tmp_path, arch, flags)
    assert found[0] < 1024
    assert all(own >= theirs for own, theirs in zip(found, ON_NVIDIA, strict=True)), found


def test_a_limit_on_registers_keeps_large_blocks(tmp_path):
    assert limits(tmp_path, ARCH, "-maxrregcount=64")[:3] == [1024] * 3


def test_only_the_kernel_with_bounds_spills(tmp_path):
    nvcc("-c", write(tmp_path, {"main.cu": KERNELS}) / "main.cu", cwd=tmp_path)
    code = instructions(tmp_path / "main.o")
    names = "large", "doubles", "integers", "bounded"
    assert [name for name in names if "scratch_" in " ".join(code[name])] == ["bounded"]
