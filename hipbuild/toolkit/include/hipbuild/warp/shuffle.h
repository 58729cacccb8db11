// Shuffles.
#pragma once

#include <hipbuild/warp/meetings.h>

namespace hipbuild {

// What overload resolution among CUDA's shuffles makes of a T: short becomes int, and a proxy
// becomes its value. A type that none or several of them would take is moved as it is.
struct operand_overloads {
  template <class T>
  static __host__ __device__ T& any();
  static __host__ __device__ int pick(int);
  static __host__ __device__ unsigned pick(unsigned);
  static __host__ __device__ long pick(long);
  static __host__ __device__ unsigned long pick(unsigned long);
  static __host__ __device__ long long pick(long long);
  static __host__ __device__ unsigned long long pick(unsigned long long);
  static __host__ __device__ float pick(float);
  static __host__ __device__ double pick(double);
  template <class T>
  static __host__ __device__ auto resolve(int) -> decltype(pick(any<T>()));
  template <class T>
  static __host__ __device__ T resolve(long);
};

template <class T>
using warp_operand = decltype(operand_overloads::resolve<T>(0));

// The value that lane `source` of the wave holds, which must be at the same call.
template <class T>
HIPBUILD_DEVICE_INLINE T read_wave_lane(T value, unsigned source) {
  return by_words(value, [=](int word) { return __builtin_amdgcn_ds_bpermute(source << 2, word); });
}

HIPBUILD_DEVICE_INLINE unsigned source_up(unsigned delta, unsigned width) {
  unsigned self = wave_lane_id(), inside = (width - 1) & (warp_size - 1);
  delta &= warp_size - 1;
  return (self & inside) < delta ? self : self - delta;
}

HIPBUILD_DEVICE_INLINE unsigned source_down(unsigned delta, unsigned width) {
  unsigned self = wave_lane_id(), inside = (width - 1) & (warp_size - 1);
  delta &= warp_size - 1;
  return int(self & inside) > int(inside - delta) ? self : self + delta;
}

HIPBUILD_DEVICE_INLINE unsigned source_xor(unsigned bits, unsigned width) {
  unsigned self = wave_lane_id(), inside = (width - 1) & (warp_size - 1);
  bits &= warp_size - 1;
  // An earlier group may be read, but not a later one.
  return bits <= inside || (self ^ bits) <= (self | inside) ? self ^ bits : self;
}

// The value that lane `lane` of the caller's warp holds.
template <class T>
HIPBUILD_DEVICE_INLINE T read_lane(T value, unsigned lane) {
  return read_wave_lane(value, source_at(lane, warp_size));
}

}  // namespace hipbuild

// Every parameter is deduced, so a call is never ambiguous with one of the project's overloads.
#define HIPBUILD_SHUFFLE(sync_name, legacy_name, kind, source)                                    \
  template <class Mask, class T, class Lane, class Width = int>                                   \
  HIPBUILD_DEVICE_INLINE hipbuild::warp_operand<T> sync_name(Mask mask, T value, Lane lane,       \
                                                             Width width = hipbuild::warp_size) { \
    return hipbuild::shuffle<hipbuild::warp_operand<T>>(                                          \
        hipbuild::meeting::kind, hipbuild::members(mask), value, source(lane, width));            \
  }                                                                                               \
  template <class T, class Lane, class Width = int>                                               \
  HIPBUILD_DEVICE_INLINE hipbuild::warp_operand<T> legacy_name(                                   \
      T value, Lane lane, Width width = hipbuild::warp_size) {                                    \
    return hipbuild::read_wave_lane<hipbuild::warp_operand<T>>(value, source(lane, width));       \
  }

HIPBUILD_SHUFFLE(__shfl_sync, hipbuild_shfl, at, hipbuild::source_at)
HIPBUILD_SHUFFLE(__shfl_up_sync, hipbuild_shfl_up, up, hipbuild::source_up)
HIPBUILD_SHUFFLE(__shfl_down_sync, hipbuild_shfl_down, down, hipbuild::source_down)
HIPBUILD_SHUFFLE(__shfl_xor_sync, hipbuild_shfl_xor, butterfly, hipbuild::source_xor)

#undef HIPBUILD_SHUFFLE
