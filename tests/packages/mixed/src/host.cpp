#include <cuda_runtime.h>

int from_cxx() { return TOOL + cudaDeviceSynchronize(); }
