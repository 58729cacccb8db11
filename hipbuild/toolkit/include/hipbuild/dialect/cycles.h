// The counter behind clock, clock64 and PTX's %clock64, which must not wrap.
#pragma once

#include <hipbuild/dialect/qualifiers.h>

namespace hipbuild {

// On gfx10.3 and gfx11 the compiler's own choice is a register of 20 bits.
HIPBUILD_DEVICE_INLINE unsigned long long cycles() {
#if defined(__GFX11__)
  // The only wide counter is the real-time clock. It runs at 100 MHz, and the GPU at about 2.5 GHz.
  constexpr int get_real_time = 0x83, cycles_per_tick = 25;
  return __builtin_amdgcn_s_sendmsg_rtnl(get_real_time) * cycles_per_tick;
#elif defined(__GFX10__)
  return __builtin_amdgcn_s_memtime();
#else
  return __builtin_readcyclecounter();
#endif
}

}  // namespace hipbuild
