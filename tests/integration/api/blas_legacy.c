#include <cublas.h>

float squared(const float* x, int n) { return cublasSdot(n, x, 1, x, 1); }
