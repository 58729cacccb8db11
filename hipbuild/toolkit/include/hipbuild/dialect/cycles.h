// The counter behind clock, clock64 and PTX's %clock64, which must not wrap.
#pragma once

#include <hipbuild/capabilities.h>
#include <hipbuild/dialect/qualifiers.h>

namespace hipbuild {

HIPBUILD_DEVICE_INLINE unsigned long long cycles() {
#if !HIPBUILD_GPU_HAS_SHORT_CYCLE_COUNTER
  return __builtin_readcyclecounter();
#elif HIPBUILD_GPU_HAS_MEMTIME
  return __builtin_amdgcn_s_memtime();
#else
  // The only wide counter is the real-time clock. It runs at 100 MHz, and the GPU at about 2.5 GHz.
  constexpr int get_real_time = 0x83, cycles_per_tick = 25;
  return __builtin_amdgcn_s_sendmsg_rtnl(get_real_time) * cycles_per_tick;
#endif
}

}  // namespace hipbuild
