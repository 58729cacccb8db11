// Every call of cuRAND's device API, on one state after another, so that a call which takes too
// many words or leaves the wrong spare changes what follows.
#include <math.h>
#include <stddef.h>
#include <stdio.h>

#ifdef ORACLE
#define QUALIFIERS static inline
#define HOST_HAVE_ERFCINVF  // Without this, NVIDIA's quantiles are 0 on the host.
static double erfcinv(double y) {
  long double low = -9, high = 9;
  for (int i = 0; i < 120; i++) (erfcl((low + high) / 2) > y ? low : high) = (low + high) / 2;
  return low;
}
static float erfcinvf(float y) { return erfcinv(y); }
#endif

#include <cuda_runtime.h>
#include <curand_kernel.h>

constexpr double EXACT = 0, FLOAT = 1e-5, DOUBLE = 1e-13;

struct Line {
  const char* label;
  double tolerance, values[48];
  int count;

  __device__ void add(double x) { values[count++] = x; }
  __device__ void add(unsigned x) { add(double(x)); }
  __device__ void add(unsigned long long x) { add(unsigned(x >> 32)), add(unsigned(x)); }
  __device__ void add(float2 v) { add(v.x), add(v.y); }
  __device__ void add(double2 v) { add(v.x), add(v.y); }
  __device__ void add(uint4 v) { add(v.x), add(v.y), add(v.z), add(v.w); }
  __device__ void add(float4 v) { add(v.x), add(v.y), add(v.z), add(v.w); }
  __device__ void add(double4 v) { add(v.x), add(v.y), add(v.z), add(v.w); }
};

// The host fills in the labels and tolerances, and the device the values.
#define LINES(X)   \
  X(seeded, EXACT) \
  X(skipped, EXACT) X(uniform, EXACT) X(floats, FLOAT) X(doubles, DOUBLE) X(poisson, EXACT)
#define MEMBER(name, tolerance) Line name{#name, tolerance, {}, 0};
struct Lines {
  LINES(MEMBER)
};

template <class State>
__device__ void distributions(State* s, Lines& out) {
  for (int i = 0; i < 3; i++) {
    out.uniform.add(curand_uniform(s)), out.uniform.add(curand_uniform_double(s));
    out.floats.add(curand_normal(s)), out.doubles.add(curand_normal_double(s));
  }
  for (int i = 0; i < 3; i++) {
    out.floats.add(curand_log_normal(s, 1 + i, 0.5f));
    out.doubles.add(curand_log_normal_double(s, 1 + i, 0.5));
  }
  const double means[] = {0.3, 9, 63.9, 64, 200, 700, 999, 1000, 4000, 4001, 1e6};
  for (int i = 0; i < 33; i++) out.poisson.add(curand_poisson(s, means[i / 3]));
  out.uniform.add(curand(s));
}

template <class State>
__device__ void pseudorandom(State* s, Lines& out) {
  const unsigned long long all = ~0ull, starts[][3] = {{0, 0, 0},
                                                       {1234, 0, 1},
                                                       {1234, 1, 0},
                                                       {0x123456789abcdef, 1000003, 70001},
                                                       {all, all >> 13, all}};
  for (const auto& start : starts) {
    curand_init(start[0], start[1], start[2], s);
    for (int i = 0; i < 5; i++) out.seeded.add(curand(s));
  }
  for (int i = 0; i < 4; i++) skipahead(all - i, s), out.skipped.add(curand(s));
  skipahead_sequence(all - 5, s), out.skipped.add(curand(s));
  distributions(s, out);
  out.floats.add(curand_normal2(s)), out.floats.add(curand_log_normal2(s, 1, 2));
  out.doubles.add(curand_normal2_double(s)), out.doubles.add(curand_log_normal2_double(s, 1, 2));
  out.floats.add(curand_normal(s)), out.doubles.add(curand_normal_double(s));
}

__device__ void xorwow(Lines& out) {
  curandState s;
  pseudorandom(&s, out);
  out.skipped.add(s.d), out.skipped.add(s.v[0]), out.skipped.add(s.boxmuller_flag + 0u);
}

__device__ void mrg(Lines& out) {
  curandStateMRG32k3a_t s;
  pseudorandom(&s, out);
  skipahead_subsequence(77, &s), out.skipped.add(curand_MRG32k3a(&s));
  out.skipped.add(s.s1[0]), out.skipped.add(s.s2[2]);
}

__device__ void philox(Lines& out) {
  curandStatePhilox4_32_10_t s;
  pseudorandom(&s, out);
  for (int i = 0; i < 4; i++) out.skipped.add(curand4(&s)), curand(&s);
  out.uniform.add(curand_uniform4(&s)), out.uniform.add(curand_uniform2_double(&s));
  out.uniform.add(curand_uniform4_double(&s));
  out.floats.add(curand_normal4(&s)), out.floats.add(curand_log_normal4(&s, 1, 2));
  out.doubles.add(curand_normal4_double(&s)), out.doubles.add(curand_log_normal4_double(&s, 1, 2));
  for (double mean = 5; mean < 6000; mean *= 30) out.poisson.add(curand_poisson4(&s, mean));
  out.skipped.add(s.ctr), out.skipped.add(s.output), out.skipped.add(s.STATE);
  out.skipped.add(curand_Philox4x32_10(s.ctr, s.key));
}

template <class State, class Word, class... Scramble>
__device__ void sobol(Lines& out, Scramble... scramble) {
  Word directions[8 * sizeof(Word)];
  for (unsigned i = 0; i < 8 * sizeof(Word); i++)
    directions[i] = Word(0x9e3779b97f4a7c15 * (i + 1));
  State s;
  curand_init(directions, scramble..., Word(-3), &s);  // Across the end of the sequence.
  for (int i = 0; i < 6; i++) out.seeded.add(curand(&s));
  skipahead(1000001, &s), out.skipped.add(curand(&s)), out.skipped.add(s.i);
  distributions(&s, out);
}

constexpr int ENGINES = 7;

__global__ void draw(Lines* out) {
  xorwow(out[0]), mrg(out[1]), philox(out[2]);
  sobol<curandStateSobol32_t, unsigned>(out[3]);
  sobol<curandStateScrambledSobol32_t, unsigned>(out[4], 0xdeadbeefu);
  sobol<curandStateSobol64_t, unsigned long long>(out[5]);
  sobol<curandStateScrambledSobol64_t, unsigned long long>(out[6], 0xfeedfacedeadbeefull);
}

static void print(int engine, const Line& line) {
  printf("%s-%d %g", line.label, engine, line.tolerance);
  for (int i = 0; i < line.count; i++) printf(" %.17g", line.values[i]);
  puts("");
}

template <class State>
static void print_layout(size_t last_member) {
  printf("layout 0 %zu %zu %zu\n", sizeof(State), alignof(State), last_member);
}

int main() {
  static Lines out[ENGINES];
#ifdef __CUDACC__
  Lines* device;
  cudaMalloc(&device, sizeof out);
  cudaMemcpy(device, out, sizeof out, cudaMemcpyHostToDevice);
  draw<<<1, 1>>>(device);
  cudaMemcpy(out, device, sizeof out, cudaMemcpyDeviceToHost);
#else
  draw(out);
#endif
#define PRINT(name, tolerance) print(i, out[i].name);
  for (int i = 0; i < ENGINES; i++) {
    LINES(PRINT)
  }
#define LAYOUT(State, member) print_layout<State>(offsetof(State, member))
  LAYOUT(curandStateXORWOW_t, boxmuller_extra);
  LAYOUT(curandStateMRG32k3a_t, boxmuller_extra);
  LAYOUT(curandStatePhilox4_32_10_t, boxmuller_extra);
  LAYOUT(curandStateSobol32_t, direction_vectors);
  LAYOUT(curandStateScrambledSobol64_t, direction_vectors);
}
