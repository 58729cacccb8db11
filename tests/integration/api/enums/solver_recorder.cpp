// Stands in for hipSOLVER, and prints what reaches it.
#define __HIP_PLATFORM_AMD__ 1
#include <hipsolver/hipsolver.h>
#include <stdio.h>

hipsolverStatus_t hipsolverDnSsyevd(hipsolverHandle_t, hipsolverEigMode_t mode,
                                    hipblasFillMode_t fill, int, float*, int, float*, float*, int,
                                    int*) {
  printf("syevd vectors %d lower %d\n", mode == HIPSOLVER_EIG_MODE_VECTOR,
         fill == HIPBLAS_FILL_MODE_LOWER);
  return HIPSOLVER_STATUS_NOT_SUPPORTED;
}

hipsolverStatus_t hipsolverDnGetDeterministicMode(hipsolverHandle_t,
                                                  hipsolverDeterministicMode_t* mode) {
  *mode = HIPSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS;
  return HIPSOLVER_STATUS_SUCCESS;
}
