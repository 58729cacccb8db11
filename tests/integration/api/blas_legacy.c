#include <cublas.h>

float squared(const float* x, int n) { return cublasSdot(n, x, 1, x, 1); }

void make_a_mistake(float* x) { cublasStrmv('x', 'N', 'N', 1, x, 1, x, 1); }
