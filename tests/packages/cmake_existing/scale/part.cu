#include "factor.h"
#include "parts.cuh"

__device__ int scale(int x) { return offset(FACTOR * x); }
