// The ways in which asm statements are written.
#include "check.h"

#define QUOTE(x) #x
#define EXPANDED(x) QUOTE(x)
#define STEP 3
#ifdef NEVER_DEFINED
#define OPCODE "sub"
#else
#define OPCODE "add"
#endif
#define REGISTER "r"

#define BINARY(name, op, T, letter)                                                    \
  __device__ T name(T a, T b) {                                                        \
    T d;                                                                               \
    asm(#op " %0, %1, %2;" : "=" #letter(d) : #letter(a), /* a comment */ #letter(b)); \
    return d;                                                                          \
  }
#define EXTREME(which) BINARY(which##_of, which.s32, int, r)
BINARY(times, mul.f32, float, f)
EXTREME(min)
EXTREME(max)
#define SHORT_NAMES(ptx, x, value, at, flag, unused) \
  asm(ptx " {%0, %1}, {%%tid.x, WARP_SZ};" : "=r"(x), "=r"(value))
#define ONCE(statement) statement

template <int Shift, class T>
__device__ T shifted(T a) {
  asm("shl.b32 %0, %0, %1 + 2 * (3 - 2);" : "+r"(a) : "n"(Shift));
  return a;
}

template <class T>
__device__ T triangle(T n) {
  T sum;
  asm("{ .reg .pred p; .reg .u32 t<2>;\n"
      "  mov.u32 t0, 0; mov.u32 t1, %1;  // count down\n"
      "LOOP_%=: setp.eq.u32 p, t1, 0; @p bra DONE;\n"
      "  add.u32 t0, t0, t1; sub.u32 t1, t1, 1; bra.uni LOOP_%=;\n"
      "DONE: mov.u32 %0, t0; }"
      : "=r"(sum)
      : "r"(n));
  return sum;
}

__device__ __noinline__ unsigned add_first(unsigned a, unsigned b) {
  asm volatile("add.cc.u32 %0, %0, %1;" : "+r"(a) : "r"(b));
  return a;
}

__device__ __noinline__ unsigned add_next(unsigned a) {
  asm volatile("addc.u32 %0, %0, 0;" : "+r"(a));
  return a;
}

__device__ void inner_scope(int& a) {
  asm volatile("{ .reg .pred %top;");
  asm volatile("setp.eq.s32 %%top, %0, -1;" ::"r"(a));
  asm volatile("@%%top mov.s32 %0, 0; }" : "+r"(a));
}

template <class T>
__device__ void unused_template() {
  asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
}

#define TWO(a) "=f"(a[0]), "=f"(a[1])
__device__ inline void unused_function(float* a) {
  asm volatile("tcgen05.ld.sync.aligned.32x32b.x2.b32 {%0, %1}, [0];" : TWO(a));
}

__device__ int calls_in_lane_0;

__global__ void operands() {
  const int t = threadIdx.x;
  int values[2] = {10, 20}, *at = values, calls = 0;
  asm("add.s32 %0, %0, %1;" : "+r"(*at++) : "r"(calls++ ? 100 : t));
  CHECK(at == values + 1 && calls == 1 && values[0] == 10 + t && values[1] == 20);

  int a = t, b = 7;
  asm("mov.b32 %0, %3; mov.b32 %1, %2;" : "=r"(a), "=r"(b) : "r"(a), "r"(b));
  CHECK(a == 7 && b == t);
  asm("add.s32 %0, %1, 1;" : "=r"(a) : "0"(t));  // clang takes this constraint; nvcc 13 does not
  CHECK(a == t + 1);
  if (t % 2)
    asm("neg.s32 %0, %0;" : "+r"(a));
  else
    ONCE(asm("add.s32 %0, %1, %2;" : "=r"(a) : "r"(t), "r"(t)));
  CHECK(a == (t % 2 ? -t - 1 : 2 * t));

  long long wide;
  asm("add.s64 %0, %1, 010;" : "=l"(wide) : "n"(-9));
  CHECK(wide == -1);
  int* next;
  asm("add.u64 %0, %1, 0b100U;" : "=l"(next) : "l"(values));
  CHECK(next == values + 1);
  float2 pair = {0, 0};
  asm("mov.b64 %0, {0f3F800000, %1};" : "=l"(reinterpret_cast<uint64_t&>(pair)) : "f"(2.0f));
  CHECK(pair.x == 1 && pair.y == 2);
  double real;
  asm("fma.rn.f64 %0, 0d4000000000000000, -1.5, 2.5e1;" : "=d"(real));
  CHECK(real == 22);
  asm(R"({ .reg .v2 .u32 v; mov.b64 {v.x, v.y}, %1; mov.v2.u32 {_, %0}, v; })"
      : "=r"(a)
      : "l"(5ll << 32));
  CHECK(a == 5);

  int only_in_lane_0, received;
  if (t % 32 == 0) only_in_lane_0 = atomicAdd(&calls_in_lane_0, 1) * 0 + t;
  asm volatile("shfl.sync.idx.b32 %0, %1, 0, 31, -1;" : "=r"(received) : "r"(only_in_lane_0));
  CHECK(received == t / 32 * 32);

  float kept = t;
  a = t;
  asm volatile("" : "+r"(a), "+f"(kept)::"memory");
  CHECK(a == t && kept == t);
  CHECK(shifted<1>(t) == 8 * t && triangle(t) == t * (t + 1) / 2 && triangle(3u) == 6);
  atomicAdd(&finished, 1);
}

__global__ void macros() {
  const int t = threadIdx.x;
  int a;
  asm(OPCODE ".s32 %0, %1, " EXPANDED(STEP) ";" : "=r"(a) : REGISTER(t));
  CHECK(a == t + 3);
  CHECK(times(t, 0.5f) == t * 0.5f && min_of(t, -1) == -1 && max_of(t, -1) == t);
  int lanes;
  SHORT_NAMES("mov.v2.u32", a, lanes, 0, 0, 0);
  CHECK(a == t && lanes == 32);
  asm("{"
#if STEP == 2
      "wgmma.fence.sync.aligned; }"
      : "=r"(a)
      : "r"(0),
#elif STEP == 3
      "sub.s32 %0, %1, %2; }"
      : "=r"(a)
      : "r"(t),
#else
      "add.s32 %0, %1, %2; }"
      : "=r"(a)
      : "r"(2),
#endif
        "n"(STEP));
  CHECK(a == t - 3);
#if 0
  asm("wgmma.fence.sync.aligned;");
#endif
  atomicAdd(&finished, 1);
}

__global__ void between_statements() {
  const unsigned t = threadIdx.x + 32 * threadIdx.y;
  const unsigned low = add_first(-40, t);
  CHECK(low == t - 40 && add_next(5) == 5 + (t >= 40));

  // ptxas folds these chains to the same constants.
  unsigned after_borrow, after_no_carry;
  asm("sub.cc.u32 %0, 3, 5; addc.u32 %0, 16, 0;" : "=r"(after_borrow));
  asm("add.cc.u32 %0, 3, 5; subc.u32 %0, 16, 0;" : "=r"(after_no_carry));
  CHECK(after_borrow == 16 && after_no_carry == 15);

  int a = t;
  asm volatile(".reg .u32 saved;");
  asm volatile("{ .reg .pred %top;");
  asm volatile("setp.gt.u32 %%top, %0, 9; mov.u32 saved, %0;" ::"r"(t));
  inner_scope(a);
  asm volatile("@%%top add.u32 %0, %0, saved;" : "+r"(a));
  asm volatile("}");
  CHECK(a == int(t > 9 ? 2 * t : t));
  atomicAdd(&finished, 1);
}

int main() {
  operands<<<1, 64>>>();
  report("operands");
  macros<<<1, 64>>>();
  report("macros");
  between_statements<<<1, dim3(32, 2)>>>();
  report("between_statements");
}
