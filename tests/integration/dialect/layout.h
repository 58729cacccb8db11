// Shared by a .cu file and a file for the host compiler.
#pragma once
#include <cuda_fp8.h>

struct Record {
  char first;
  half2 pair;
  char second;
  nv_bfloat162 brains;
  __nv_fp8x4_e4m3 bytes;
  double4 wide;
  float3 narrow;
};

Record fill(half x, half2 pair, nv_bfloat16 y, float2 v, char4 c);
