// Shuffles. Their masks are not needed: a lane names its source, and lanes run in lockstep.
#pragma once

#include <hipbuild/warp/lanes.h>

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

// The value that lane `source` of the wave holds.
template <class T>
HIPBUILD_DEVICE_INLINE T read_wave_lane(T value, unsigned source) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, static_cast<void*>(__builtin_addressof(value)), sizeof(T));
#pragma unroll
  for (int& word : words) word = __builtin_amdgcn_ds_bpermute(source << 2, word);
  __builtin_memcpy(static_cast<void*>(__builtin_addressof(value)), words, sizeof(T));
  return value;
}

// Source lanes as PTX defines them: in groups of `width`, and from the operand's low bits only.
HIPBUILD_DEVICE_INLINE unsigned source_at(unsigned lane, unsigned width) {
  unsigned inside = (width - 1) & (warp_size - 1);
  return (wave_lane_id() & ~inside) | (lane & inside);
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
#define HIPBUILD_SHUFFLE(sync_name, legacy_name, source)                                          \
  template <class Mask, class T, class Lane, class Width = int>                                   \
  HIPBUILD_DEVICE_INLINE hipbuild::warp_operand<T> sync_name(Mask, T value, Lane lane,            \
                                                             Width width = hipbuild::warp_size) { \
    return hipbuild::read_wave_lane<hipbuild::warp_operand<T>>(value, source(lane, width));       \
  }                                                                                               \
  template <class T, class Lane, class Width = int>                                               \
  HIPBUILD_DEVICE_INLINE hipbuild::warp_operand<T> legacy_name(                                   \
      T value, Lane lane, Width width = hipbuild::warp_size) {                                    \
    return hipbuild::read_wave_lane<hipbuild::warp_operand<T>>(value, source(lane, width));       \
  }

HIPBUILD_SHUFFLE(__shfl_sync, hipbuild_shfl, hipbuild::source_at)
HIPBUILD_SHUFFLE(__shfl_up_sync, hipbuild_shfl_up, hipbuild::source_up)
HIPBUILD_SHUFFLE(__shfl_down_sync, hipbuild_shfl_down, hipbuild::source_down)
HIPBUILD_SHUFFLE(__shfl_xor_sync, hipbuild_shfl_xor, hipbuild::source_xor)

#undef HIPBUILD_SHUFFLE
