// cuRAND's host API: each kind of number in turn from one generator, across the end of its lanes.
#include <curand.h>
#include <stdio.h>

enum { MOST = 9000 };
static union {
  unsigned words[2 * MOST];
  float floats[MOST];
  double doubles[MOST];
} host;
static void* output = &host;

// Prints the status, and numbers from both ends.
static void show(const char* label, double tolerance, char type, int count, curandStatus_t status) {
#ifndef ORACLE
  cudaMemcpy(&host, output, sizeof host, cudaMemcpyDeviceToHost);
#endif
  printf("%s %g %d", label, tolerance, status);
  for (int i = 0; i < count && !status; i++)
    if (i < 3 || i >= count - 3)
      printf(" %.17g", type == 'f'   ? host.floats[i]
                       : type == 'd' ? host.doubles[i]
                                     : (double)host.words[i]);
  puts("");
}

static void each_kind(curandGenerator_t g, int n) {
  float* floats = (float*)output;
  double* doubles = (double*)output;
  show("words", 0, 'u', n, curandGenerate(g, (unsigned*)output, n));
  show("long", 0, 'u', 2 * n, curandGenerateLongLong(g, (unsigned long long*)output, n));
  show("doubles", 0, 'd', n, curandGenerateUniformDouble(g, doubles, n));
  show("normal", 1e-5, 'f', n, curandGenerateNormal(g, floats, n, 1, 2));
  show("floats", 0, 'f', n, curandGenerateUniform(g, floats, n));
  show("normal-doubles", 1e-13, 'd', n, curandGenerateNormalDouble(g, doubles, n, 1, 2));
  show("log-normal", 1e-5, 'f', n, curandGenerateLogNormal(g, floats, n, 1, 0.5f));
  show("log-normal-doubles", 1e-13, 'd', n, curandGenerateLogNormalDouble(g, doubles, n, 1, 0.5));
}

static curandGenerator_t create(int type) {
  curandGenerator_t g;
#ifdef ORACLE
  curandCreateGeneratorHost(&g, (curandRngType_t)type);
#else
  curandCreateGenerator(&g, (curandRngType_t)type);
#endif
  return g;
}

int main(void) {
  const int pseudo[][2] = {{100, 4096}, {121, 81920}, {161, 4 * 65536}};
#ifndef ORACLE
  cudaMalloc(&output, sizeof host);
#endif
  for (int i = 0; i < 3; i++) {
    curandGenerator_t g = create(pseudo[i][0]);
    each_kind(g, 3);
    curandSetPseudoRandomGeneratorSeed(g, 0x123456789abcull);
    curandSetGeneratorOffset(g, 1000ull * pseudo[i][1] - 11);
    each_kind(g, 6);
    curandSetGeneratorOrdering(g, CURAND_ORDERING_PSEUDO_LEGACY);
    show("legacy", 0, 'd', MOST, curandGenerateUniformDouble(g, (double*)output, MOST));
    show("after", 0, 'u', 5, curandGenerate(g, (unsigned*)output, 5));
    curandSetPseudoRandomGeneratorSeed(g, 7);
    show("reseeded", 0, 'u', 5, curandGenerate(g, (unsigned*)output, 5));
    printf("settings 0 %d", curandSetQuasiRandomGeneratorDimensions(g, 2));
    printf(" %d\n", curandSetGeneratorOrdering(g, CURAND_ORDERING_QUASI_DEFAULT));
    curandDestroyGenerator(g);
  }
  for (int type = 201; type <= 203; type += 2) {
    curandGenerator_t g = create(type);
    curandSetQuasiRandomGeneratorDimensions(g, 20);
    curandSetGeneratorOffset(g, 12345);
    each_kind(g, 60);
    show("uneven", 0, 'f', 0, curandGenerateUniform(g, (float*)output, 21));
    printf("settings 0 %d\n", curandSetPseudoRandomGeneratorSeed(g, 1));
    curandDestroyGenerator(g);
  }
}
