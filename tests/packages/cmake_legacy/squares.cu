#include "first.h"

__global__ void fill(int* out) { out[threadIdx.x] = (FIRST + threadIdx.x) * (FIRST + threadIdx.x); }

void squares(int* out, int count) { fill<<<1, count>>>(out); }
