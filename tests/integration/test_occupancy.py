"""cuda_occupancy.h answers as NVIDIA's does."""

from support import ARCH, TESTS, build, nvcc, run, simulate, write

# What api/occupancy.cpp prints when it is built with the header of CUDA 13.0.
DIGESTS = """
50:8cd15a12 52:84374826 60:45a9630e 61:aad3c974 70:cbfbb963 75:6eb4600a 80:99051b84
80:835ae46e 86:33d246e4 87:ec3acdb9 89:6db79f5f 90:f5889f8b 100:a96f4ed5 103:3f7b96e4
110:f48c0301 120:767f49bc
"""
ON_A_DEVICE = """
#include <cuda_occupancy.h>
#include <stdio.h>
extern "C" int from_c(void);
__global__ void k(float* p) {
  __shared__ float tile[6000];
  tile[threadIdx.x] = *p;
  __syncthreads();
  *p = tile[(int)p[1]];
}
int main() {
  cudaDeviceProp properties;
  cudaFuncAttributes attributes;
  cudaGetDeviceProperties(&properties, 0);
  cudaFuncGetAttributes(&attributes, k);
  cudaOccDeviceProp device = properties;
  cudaOccFuncAttributes kernel = attributes;
  cudaOccDeviceState state;
  cudaOccResult result;
  int status = cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, 64, 0);
  printf("%d %d %d", status, result.activeBlocksPerMultiprocessor, from_c());
}
"""
IN_C = """
#include <cuda_occupancy.h>
int from_c(void) { return cudaOccMaxPotentialOccupancyBlockSize(0, 0, 0, 0, 0, 0, 0); }
"""


def test_the_answers_for_nvidias_gpus(tmp_path):
    nvcc(TESTS / "integration/api/occupancy.cpp", cwd=tmp_path)
    assert run(tmp_path / "a.out").stdout.split() == DIGESTS.split()


def test_with_the_properties_of_an_amd_gpu(tmp_path):
    program = build(ON_A_DEVICE, write(tmp_path, {"c.c": IN_C}), "c.c", archs=[ARCH])
    # Two blocks of 24,000 bytes fit in 64 KiB.
    assert simulate(ARCH, program) == "0 2 1"
