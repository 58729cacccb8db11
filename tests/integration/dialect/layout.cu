// Both of ROCm's orders of inclusion, and one layout and calling convention under both compilers.
// clang-format off
#include <hip/hip_fp16.h>
#include "layout.h"
#include <hip/hip_bf16.h>
#if __has_include(<hip/hip_fp8.h>)
#include <hip/hip_fp8.h>
#endif
// clang-format on

#include <math_constants.h>

#include "check.h"

// As PyTorch's Half does, it converts both ways.
struct Wrapper {
  __host__ __device__ operator float() const { return 1; }
  __host__ __device__ operator __half() const { return __float2half(2); }
};

__global__ void kernel(Record record) {
  CHECK(record.first == 1 && record.second == 4 && record.pair == half2(6, 8));
  CHECK(float(record.brains.y) == -5 && float4(record.bytes).w == 7 && record.wide.w == 6);
  CHECK(record.narrow.z == sizeof(Record) && sizeof(Record) == 80);

  const __hip_bfloat16 brain = record.brains.x;
  const half2 native = _Float16_2{record.pair.data.y, 1};
  CHECK(float(brain) == 5 && native == half2(8, 1) && float(static_cast<half>(Wrapper{})) == 2);
  CHECK(float(half(__half_raw{0x4000})) == 2 && float(half(__half_raw{_Float16(3)})) == 3);

  half assigned;
  assigned = __half_raw{0x3c00};
  CHECK(assigned == CUDART_ONE_FP16 && __hisinf(CUDART_INF_BF16) && float(__half2half2(4).y) == 4);
  const half2 a(1, 2), b(3, 4);
  CHECK(__hcmadd(a, b, a) == half2(-4, 12) && __lowhigh2highlow(a) == __floats2half2_rn(2, 1));
  CHECK(__lows2half2(a, b) == make_half2(1, 3) && __highs2half2(a, b) == __halves2half2(2, 4));
  CHECK(__low2half2(b) == __float2half2_rn(3) && __high2half2(b) == __float22half2_rn({4, 4}));
  CHECK(CUDART_PI_F == float(M_PI) && CUDART_LN2 == M_LN2 && isnan(CUDART_NAN_F));

  __shared__ half slots[1];
  volatile half* shared = slots;
  *shared = record.pair.x;
  const half back = *shared;
  CHECK(float(back) == 6);
}

int main() {
  kernel<<<1, 1>>>(fill(2, half2(3, 4), 5, make_float2(6, 7), make_char4(1, 2, 3, 4)));
  printf("done %d\n", cudaDeviceSynchronize());
}
