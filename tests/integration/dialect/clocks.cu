// No clock goes backwards during a wait that is longer than 20 bits can count.
#include "check.h"

__global__ void wait() {
  const long long start = clock64();
  long long last = start;
  while (last - start < 1100000) {
    long long wide;
    asm volatile("mov.u64 %0, %%clock64;" : "=l"(wide));
    const long long plain = clock(), now = clock64();
    if (CHECK(last <= wide && wide <= plain && plain <= now)) return;
    last = now;
  }
}

int main() {
  wait<<<1, 1>>>();
  printf("done %d\n", cudaDeviceSynchronize());
}
