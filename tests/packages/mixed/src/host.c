#include <cuda_runtime_api.h>

int from_c(void) { return sizeof('c') + cudaSuccess; }
