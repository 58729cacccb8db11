// Vector types: CUDA's initialisation, and a project's operators winning over HIP's.
#include <type_traits>

#include "check.h"

#define BOTH __host__ __device__ inline

static_assert(alignof(float2) == 8 && alignof(float3) == 4 && sizeof(float3) == 12, "");
static_assert(alignof(double4) == 16 && alignof(long4) == 16 && alignof(short4) == 8, "");
static_assert(std::is_same<decltype(char4::x), signed char>::value, "");
static_assert(std::is_trivial<int4>::value && std::is_aggregate<int4>::value, "");

// Every operator here gives an answer that the element-wise one would not.
BOTH float2 operator*(float2 a, float2 b) { return {a.x * b.y, 1}; }
BOTH float2 operator/(const float2& a, const float2&) { return {a.x, 2}; }
BOTH float3 operator*(float3 a, float) { return {a.x, 3, 3}; }
BOTH void operator+=(float3& a, const float3&) { a.y = 4; }
BOTH float4 operator-(float4& a) { return {a.x, 5, 5, 5}; }
BOTH bool operator==(int2 a, int2 b) { return a.x == b.x; }

template <class V, class = decltype(V::w)>
BOTH V operator-(V a, V) {
  return {a.x, 6, 6, 6};
}

template <class S>
BOTH double2 operator*(S, const double2& a) {
  return {a.x, 7};
}

namespace geometry {
BOTH int3 operator+(int3 a, int3) { return {a.x, 8, 8}; }
BOTH int sum(int3 a) { return (a + a).y; }
}  // namespace geometry

struct Point : float2 {};

BOTH void both_sides() {
  float2 two = {1, 1};
  float3 three = {1, 1, 1};
  float4 four = {1, 1, 1, 1};
  CHECK((two * two).y == 1 && (two / two).y == 2 && (Point{two} / two).y == 2);
  CHECK((three * 2).y == 3 && (three * 2.0).y == 3);
  three += three;
  CHECK(three.y == 4 && (-four).y == 5 && (four - four).y == 6);
  CHECK(int2{1, 2} == int2{1, 3} && (2 * double2{1, 1}).y == 7 && geometry::sum({1, 1, 1}) == 8);

  // HIP's remain for code that was written for them.
  int4 counts = make_int4(1, 2, 3, 4);
  counts <<= 1;
  CHECK((counts + 1).w == 9 && (3 * counts)[1] == 12 && counts != int4{});

  float4 zeros[2] = {0};
  int2 elided[2] = {1, 2, 3, 4};
  uchar4 named = {.x = 1, .y = 2};
  const auto [first, second] = elided[1];
  const dim3 grid = make_uint3(4, 5, 6);
  CHECK(zeros[1].w == 0 && first == 3 && second == 4 && named.y == 2 && grid.z == 6);
}

__global__ void kernel() {
  both_sides();
  const uint3 size = blockDim;
  const dim3 place = threadIdx;
  CHECK(size.x == 1 && size.y == 2 && place.y == threadIdx.y);
}

int main() {
  both_sides();
  kernel<<<1, dim3(1, 2)>>>();
  printf("done %d\n", cudaDeviceSynchronize());
}
