// Stopping, pausing and profiling a thread.
#pragma once

HIPBUILD_FALLBACK __attribute__((noreturn)) HIPBUILD_DEVICE_INLINE void __trap() {
  __builtin_trap();
}

HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE void __brkpt() { __builtin_debugtrap(); }

// CUDA promises between none and twice the time, and at most about a millisecond. One step is 64
// cycles.
HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE void __nanosleep(unsigned nanoseconds) {
  const unsigned limited = nanoseconds < 1000000 ? nanoseconds : 1000000;
  for (unsigned slept = 0; slept < limited; slept += 64) __builtin_amdgcn_s_sleep(1);
}

// These feed only NVIDIA's profiler.
HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE void __prof_trigger(int) {}
HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE void __pm0() {}
HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE void __pm1() {}
HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE void __pm2() {}
HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE void __pm3() {}

// The kernels of a stream never overlap here, so the one before has always ended.
HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE void cudaGridDependencySynchronize() {}
HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE void cudaTriggerProgrammaticLaunchCompletion() {}
