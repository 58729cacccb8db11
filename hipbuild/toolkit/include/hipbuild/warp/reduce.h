// Scans and reductions over any set of a warp's lanes.
#pragma once

#include <hipbuild/warp/meetings.h>

namespace hipbuild {

// An inclusive scan over the lanes of `group`, of which none has exited. Each lane points at the
// member before those that it has covered, and doubles its reach by taking over that one's pointer.
template <class T, class Op>
HIPBUILD_DEVICE_INLINE T scan_lanes(lane_mask group, T value, Op&& op) {
  int before = highest_lane(group & lanes_below());
  for (int reach = 1; reach < count_lanes(group); reach *= 2) {
    T theirs = from_member(group, value, before);
    int further = from_member(group, before, before);
    if (before >= 0) {
      value = op(theirs, value);
      before = further;
    }
  }
  return value;
}

// The aligned run of `Width` lanes that holds the caller.
template <unsigned Width>
HIPBUILD_DEVICE_INLINE lane_mask own_run() {
  return first_lanes(Width) << (lane_id() & ~(Width - 1));
}

// A reduction over each aligned run of `Width` lanes, in the order that NVIDIA's tiles use.
template <unsigned Width, class T, class Op>
HIPBUILD_DEVICE_INLINE T reduce_run(T value, Op&& op) {
#pragma unroll
  for (unsigned bit = Width / 2; bit > 0; bit /= 2) {
    value = op(value, shuffle(meeting::combine, own_run<Width>(), value, wave_lane_id() ^ bit));
  }
  return value;
}

template <class T, class Op>
HIPBUILD_DEVICE_INLINE T reduce_lanes(lane_mask mask, T value, Op&& op) {
  lane_mask group = census(mask);
  if (group == first_lanes(warp_size)) return reduce_run<warp_size>(value, op);
  return from_member(group, scan_lanes(group, value, op), highest_lane(group));
}

}  // namespace hipbuild

#define HIPBUILD_REDUCE(name, T, result)                                 \
  template <class Mask>                                                  \
  HIPBUILD_DEVICE_INLINE T name(Mask mask, T value) {                    \
    return hipbuild::reduce_lanes(hipbuild::members(mask), value,        \
                                  [](T a, T b) -> T { return result; }); \
  }

HIPBUILD_REDUCE(__reduce_add_sync, int, unsigned(a) + unsigned(b))
HIPBUILD_REDUCE(__reduce_add_sync, unsigned, a + b)
HIPBUILD_REDUCE(__reduce_min_sync, int, b < a ? b : a)
HIPBUILD_REDUCE(__reduce_min_sync, unsigned, b < a ? b : a)
HIPBUILD_REDUCE(__reduce_max_sync, int, b > a ? b : a)
HIPBUILD_REDUCE(__reduce_max_sync, unsigned, b > a ? b : a)
HIPBUILD_REDUCE(__reduce_and_sync, unsigned, (a & b))
HIPBUILD_REDUCE(__reduce_or_sync, unsigned, a | b)
HIPBUILD_REDUCE(__reduce_xor_sync, unsigned, a ^ b)

#undef HIPBUILD_REDUCE
