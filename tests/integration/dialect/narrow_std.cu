// What libcu++ knows about half, bfloat16 and fp8.
#include <cuda_fp8.h>

#include <cuda/std/cmath>
#include <cuda/std/functional>
#include <cuda/std/limits>
#include <cuda/std/tuple>
#include <cuda/std/utility>

#include "check.h"

namespace cs = cuda::std;

// Projects add this, since neither CUDA nor libcu++ does.
template <>
struct std::numeric_limits<__half> {};

template <class T>
__host__ __device__ void limits(float max, float min, float epsilon, float least, int digits) {
  using L = cs::numeric_limits<const T>;
  constexpr T lowest = L::lowest();
  CHECK(float(L::max()) == max && float(lowest) == -max && float(L::min()) == min);
  CHECK(float(L::epsilon()) == epsilon && float(L::denorm_min()) == least && L::digits == digits);
  CHECK(isnan(float(L::quiet_NaN())) && isinf(float(L::infinity())) == L::has_infinity);
}

template <class T>
__host__ __device__ void maths() {
  const T two = 2, tiny = cs::numeric_limits<T>::denorm_min();
  static_assert(cs::is_same<decltype(cs::pow(two, two)), T>::value, "");
  CHECK(float(cs::sqrt(two)) == float(T(M_SQRT2)) && float(cs::ldexp(two, 3)) == 16);
  CHECK(cs::fpclassify(tiny) == FP_SUBNORMAL && !cs::isnormal(tiny) && cs::isnormal(two));
  CHECK(cs::sqrt(4) == 2 && cs::abs(-3) == 3 && cs::lround(two) == 2 && !cs::isnan(two));
}

__host__ __device__ void check() {
  limits<__half>(65504, 0x1p-14, 0x1p-10, 0x1p-24, 11);
  limits<__nv_bfloat16>(0x1.fep127, 0x1p-126, 0x1p-7, 0x1p-133, 8);
  limits<__nv_fp8_e4m3>(448, 0x1p-6, 0x1p-3, 0x1p-9, 4);
  limits<__nv_fp8_e5m2>(57344, 0x1p-14, 0x1p-2, 0x1p-16, 3);
  maths<__half>();
  maths<__nv_bfloat16>();
}

__global__ void kernel() { check(); }

int main() {
  check();
  int number = 0;
  cs::get<0>(cs::make_tuple(cs::ref(number), 1)) = 5;
  auto pair = cs::make_pair(1, cs::ref(number));
  static_assert(cs::is_same<decltype(pair), cs::pair<int, int&>>::value, "");
  CHECK(pair.second == 5);
  kernel<<<1, 1>>>();
  printf("done %d\n", cudaDeviceSynchronize());
}
