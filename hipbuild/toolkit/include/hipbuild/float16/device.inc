// What only the device has: maths functions, atomics and HIP's shuffles. Part of api.inc.

#define HIPBUILD_DEVICE_FUNCTION HIPBUILD_FALLBACK HIPBUILD_DEVICE_INLINE

#define HIPBUILD_MATH(name, function)                            \
  HIPBUILD_DEVICE_FUNCTION HIPBUILD_T h##name(HIPBUILD_T x) {    \
    return HIPBUILD_T(function(float(x)));                       \
  }                                                              \
  HIPBUILD_DEVICE_FUNCTION HIPBUILD_T2 h2##name(HIPBUILD_T2 v) { \
    return {h##name(v.x), h##name(v.y)};                         \
  }

HIPBUILD_MATH(ceil, __builtin_ceilf)
HIPBUILD_MATH(floor, __builtin_floorf)
HIPBUILD_MATH(rint, __builtin_rintf)
HIPBUILD_MATH(trunc, __builtin_truncf)
HIPBUILD_MATH(rcp, 1 /)
HIPBUILD_MATH(sqrt, ::sqrtf)
HIPBUILD_MATH(rsqrt, ::rsqrtf)
HIPBUILD_MATH(exp, ::expf)
HIPBUILD_MATH(exp2, ::exp2f)
HIPBUILD_MATH(exp10, ::exp10f)
HIPBUILD_MATH(log, ::logf)
HIPBUILD_MATH(log2, ::log2f)
HIPBUILD_MATH(log10, ::log10f)
HIPBUILD_MATH(sin, ::sinf)
HIPBUILD_MATH(cos, ::cosf)
HIPBUILD_MATH(tanh, ::tanhf)
HIPBUILD_MATH(tanh_approx, ::tanhf)

#undef HIPBUILD_MATH

namespace hipbuild {

// A packed addition of zero to the neighbour would be faster, but changes it if it looks like NaN.
HIPBUILD_DEVICE_FUNCTION HIPBUILD_T atomic_add(HIPBUILD_T* address, HIPBUILD_T value) {
  return bit_cast<HIPBUILD_T>(atomic_update<__HIP_MEMORY_SCOPE_AGENT>(
      reinterpret_cast<unsigned short*>(address), [=](unsigned short old) {
        return bit_cast<unsigned short>(__hadd_rn(bit_cast<HIPBUILD_T>(old), value));
      }));
}

HIPBUILD_DEVICE_FUNCTION HIPBUILD_T2 atomic_add(HIPBUILD_T2* address, HIPBUILD_T2 value) {
  const auto word = reinterpret_cast<unsigned*>(address);
#if HIPBUILD_GPU_HAS_PACKED_ATOMICS
  return bit_cast<HIPBUILD_T2>(
      packed_atomic_add(HIPBUILD_FORMAT{}, word, bit_cast<unsigned>(value)));
#else
  return bit_cast<HIPBUILD_T2>(atomic_update<__HIP_MEMORY_SCOPE_AGENT>(word, [=](unsigned old) {
    return bit_cast<unsigned>(__hadd2_rn(bit_cast<HIPBUILD_T2>(old), value));
  }));
#endif
}

}  // namespace hipbuild

// ROCm's libraries call these with the width of the hardware's wave.
#define HIPBUILD_SHUFFLE(T, Bits, name, Lane)                                                    \
  HIPBUILD_DEVICE_FUNCTION T name(T value, Lane lane, int width = warpSize) {                    \
    return hipbuild::bit_cast<T, Bits>(name(int(hipbuild::bit_cast<Bits>(value)), lane, width)); \
  }

#define HIPBUILD_SHARING(T, Bits)                                   \
  HIPBUILD_DEVICE_FUNCTION T atomicAdd(T* address, T value) {       \
    return hipbuild::atomic_add(address, value);                    \
  }                                                                 \
  HIPBUILD_DEVICE_FUNCTION T unsafeAtomicAdd(T* address, T value) { \
    return hipbuild::atomic_add(address, value);                    \
  }                                                                 \
  HIPBUILD_SHUFFLE(T, Bits, __shfl, int)                            \
  HIPBUILD_SHUFFLE(T, Bits, __shfl_xor, int)                        \
  HIPBUILD_SHUFFLE(T, Bits, __shfl_up, unsigned)                    \
  HIPBUILD_SHUFFLE(T, Bits, __shfl_down, unsigned)

HIPBUILD_SHARING(HIPBUILD_T, unsigned short)
HIPBUILD_SHARING(HIPBUILD_T2, unsigned)

#undef HIPBUILD_SHARING
#undef HIPBUILD_SHUFFLE
#undef HIPBUILD_DEVICE_FUNCTION
