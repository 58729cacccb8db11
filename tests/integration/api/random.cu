// cuRAND's device API, which needs no library.
#include <curand_kernel.h>

#include "check.h"

struct Draws {
  uint4 philox;
  float mean;
};

__global__ void draw(Draws* out) {
  out->philox = curand_Philox4x32_10(make_uint4(0, 0, 0, 0), make_uint2(0, 0));
  curandState state;
  curandStateXORWOW_t* same = &state;
  curand_init(1234, 0, 0, same);
  float sum = 0;
  for (int i = 0; i < 400; i++) sum += curand_uniform(&state);
  out->mean = sum / 400;
}

int main() {
  Draws* out;
  cudaMallocManaged(&out, sizeof *out);
  draw<<<1, 1>>>(out);
  cudaDeviceSynchronize();
  // The first known-answer vector of Philox's authors.
  CHECK(out->philox.x == 0x6627e8d5 && out->philox.y == 0xe169c58d);
  CHECK(out->philox.z == 0xbc57ac4c && out->philox.w == 0x9b00dbd8);
  CHECK(fabsf(out->mean - 0.5f) < 0.06f);
  puts("done");
}
