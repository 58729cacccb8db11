// cuFFT's plans as the ints that they are, against a stand-in for hipFFT.
#include <cufft.h>

#include "../check.h"

static int sizes[8], made, last;

hipfftResult hipfftPlan1d(hipfftHandle* plan, int size, hipfftType type, int batch) {
  sizes[made] = size, *plan = (hipfftHandle)&sizes[made++];
  return HIPFFT_SUCCESS;
}

hipfftResult hipfftExecC2C(hipfftHandle plan, hipfftComplex* in, hipfftComplex* out, int way) {
  if (plan) last = *(int*)plan;
  return plan ? HIPFFT_SUCCESS : HIPFFT_INVALID_PLAN;
}

hipfftResult hipfftDestroy(hipfftHandle plan) { return last = -*(int*)plan, HIPFFT_SUCCESS; }

int main(void) {
  int plans[3] = {0, 0, 77};
  cufftPlan1d(&plans[1], 32, CUFFT_C2C, 1), cufftPlan1d(&plans[0], 16, CUFFT_C2C, 1);
  CHECK(plans[2] == 77);
  CHECK(!cufftExecC2C(plans[1], NULL, NULL, CUFFT_FORWARD) && last == 32);
  CHECK(!cufftDestroy(plans[0]) && last == -16);
  CHECK(cufftDestroy(plans[0]) == CUFFT_INVALID_PLAN);
  CHECK(cufftExecC2C(-1, NULL, NULL, CUFFT_FORWARD) == CUFFT_INVALID_PLAN);
  puts("done");
  return 0;
}
