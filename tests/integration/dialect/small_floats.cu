// fp4, fp6 and e8m0, against a search through all their values, on the host and the device.
#include <cuda_fp4.h>

#include <cmath>

#include "check.h"

#define BOTH __host__ __device__

template <int Exponent, int Digits>
BOTH double value_of(int code) {
  const int stored = code >> Digits, fraction = code % (1 << Digits);
  const int bias = (1 << (Exponent - 1)) - 1;
  return ldexp(double(fraction + (stored ? 1 << Digits : 0)),
               (stored ? stored : 1) - bias - Digits);
}

template <class T, class T2, class T4, int Exponent, int Digits, class Truncate>
BOTH void check_finite(Truncate truncated) {
  const int sign = 1 << (Exponent + Digits), stride = sizeof(T2) * 4;
  for (int code = 0; code < sign; code++) {
    const double x = value_of<Exponent, Digits>(code);
    const double middle = (x + value_of<Exponent, Digits>(code + 1)) / 2;
    const int next = code + (code + 1 < sign);
    T one;
    one.__x = code | sign;
    CHECK(double(one) == -x && float(__half(one)) == -x && int(one) == -int(x));
    CHECK(T(x).__x == code && T(__half(-x)).__x == (code | sign) &&
          T(__nv_bfloat16(x)).__x == code);
    CHECK(T(middle).__x == (code % 2 ? next : code) && T(float(middle * 0.999)).__x == code);
    CHECK(T(middle * (1 + 1e-12)).__x == next && truncated(float(middle * 1.01)) == code);
    CHECK(T2(float2{float(x), -0.0f}).__x == (code | sign << stride));
    CHECK(T4(float4{0, 0, 0, float(x)}).__x == unsigned(code) << 3 * stride);
    CHECK(float4(T4(float4{1, -1, float(x), 0})).z == x && float2(T2(float2{1, float(x)})).y == x);
  }
  CHECK(T(-INFINITY).__x == 2 * sign - 1 && T(-NAN).__x == sign - 1 && T(1e300).__x == sign - 1);
}

BOTH void check_scales() {
  for (int code = 0; code < 255; code++) {
    const double x = ldexp(1.0, code - 127);
    __nv_fp8_e8m0 scale;
    scale.__x = code;
    CHECK(double(scale) == x && float(scale) == float(x) && __nv_fp8_e8m0(float(-x)).__x == code);
    CHECK(__nv_cvt_double_to_e8m0(x * 1.0001, __NV_NOSAT, cudaRoundPosInf) == code + 1);
    CHECK(__nv_cvt_float_to_e8m0(x * 1.999, __NV_NOSAT, cudaRoundZero) == code);
  }
  CHECK(__nv_fp8_e8m0(0.0f).__x == 0 && __nv_fp8_e8m0(INFINITY).__x == 254);
  CHECK(__nv_fp8_e8m0(NAN).__x == 255 && __nv_fp8_e8m0((1ll << 40) + 1).__x == 127 + 41);
  CHECK(__nv_cvt_e8m0x2_to_bf162raw(0xff00).x == 0x40 && __nv_cvt_e8m0_to_bf16raw(255).x == 0x7fff);
  CHECK(__nv_fp8x2_e8m0(float2{1, 3}).__x == (127 | 129 << 8));
}

BOTH void check_all() {
  check_finite<__nv_fp4_e2m1, __nv_fp4x2_e2m1, __nv_fp4x4_e2m1, 2, 1>(
      [](float x) { return __nv_cvt_float_to_fp4(x, __NV_E2M1, cudaRoundZero); });
  check_finite<__nv_fp6_e2m3, __nv_fp6x2_e2m3, __nv_fp6x4_e2m3, 2, 3>(
      [](float x) { return __nv_cvt_float_to_fp6(x, __NV_E2M3, cudaRoundZero); });
  check_finite<__nv_fp6_e3m2, __nv_fp6x2_e3m2, __nv_fp6x4_e3m2, 3, 2>(
      [](float x) { return __nv_cvt_float_to_fp6(x, __NV_E3M2, cudaRoundZero); });
  check_scales();
  CHECK(__nv_cvt_fp4x2_to_halfraw2(0x2f, __NV_E2M1).y == 0x3c00);
  CHECK(__nv_cvt_fp6x2_to_halfraw2(0x0c00, __NV_E3M2).y == 0x3c00);
}

__global__ void on_device() { check_all(); }

int main() {
  check_all();
  on_device<<<1, 1>>>();
  printf("done %d\n", cudaDeviceSynchronize());
}
