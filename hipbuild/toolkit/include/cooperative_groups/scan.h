// Scans over tiles and coalesced groups.
#ifndef _COOPERATIVE_GROUPS_SCAN_H
#define _COOPERATIVE_GROUPS_SCAN_H
#ifdef __HIP__

#include <hipbuild/groups/operations.h>

namespace hipbuild {

// Both scans of one thread. The first thread's exclusive value is T{}, whatever the operation.
template <class T>
struct scanned {
  T inclusive, exclusive;
};

template <class Group, class T>
HIPBUILD_DEVICE_INLINE scanned<T> with_exclusive(const Group& group, T inclusive) {
  T before = group.shfl_up(inclusive, 1);
  return {inclusive, group.thread_rank() == 0 ? T{} : before};
}

template <class T, class Op>
HIPBUILD_DEVICE_INLINE scanned<T> scan_group(const cooperative_groups::coalesced_group& group,
                                             T value, Op& op) {
  return with_exclusive(group, scan_lanes(state_of(group).lanes, value, op));
}

template <unsigned Size, class T, class Op>
HIPBUILD_DEVICE_INLINE scanned<T> scan_group(const warp_tile<Size>& tile, T value, Op& op) {
#pragma unroll
  for (unsigned reach = 1; reach < Size; reach *= 2) {
    T before = tile.shfl_up(value, reach);
    if (tile.thread_rank() >= reach) value = op(before, value);
  }
  return with_exclusive(tile, value);
}

template <unsigned Size, class T, class Op>
HIPBUILD_DEVICE_INLINE scanned<T> scan_group(const multi_warp_tile<Size>& tile, T value, Op& op) {
  scanned<T> own = scan_group(warp_tile<warp_size>(0, 1), value, op);
  unsigned warps_before = tile.thread_rank() / warp_size;
  T before = tile.fold_warps(own.inclusive, warps_before, op);
  if (warps_before == 0) return own;
  return {T(op(before, own.inclusive)), lane_id() == 0 ? before : T(op(before, own.exclusive))};
}

// Scans, adds the group's total to `target`, and starts the scans from the target's old value.
template <class Group, class Atomic, class T, class Op>
HIPBUILD_DEVICE_INLINE scanned<T> scan_and_update(const Group& group, Atomic& target, T value,
                                                  Op& op) {
  scanned<T> own = scan_group(group, value, op);
  unsigned last = group.size() - 1;
  T old{};
  if (group.thread_rank() == last) old = atomic_update(target, own.inclusive, op);
  old = group.shfl(old, last);
  return {T(op(old, own.inclusive)), group.thread_rank() == 0 ? old : T(op(old, own.exclusive))};
}

}  // namespace hipbuild

namespace cooperative_groups {

template <class Group, class T, class Op = plus<T>>
HIPBUILD_DEVICE_INLINE T inclusive_scan(const Group& group, T value, Op op = Op()) {
  return hipbuild::scan_group(group, value, op).inclusive;
}

template <class Group, class T, class Op = plus<T>>
HIPBUILD_DEVICE_INLINE T exclusive_scan(const Group& group, T value, Op op = Op()) {
  return hipbuild::scan_group(group, value, op).exclusive;
}

template <class Group, class Atomic, class T, class Op = plus<T>>
HIPBUILD_DEVICE_INLINE T inclusive_scan_update(const Group& group, Atomic&& target, T value,
                                               Op op = Op()) {
  return hipbuild::scan_and_update(group, target, value, op).inclusive;
}

template <class Group, class Atomic, class T, class Op = plus<T>>
HIPBUILD_DEVICE_INLINE T exclusive_scan_update(const Group& group, Atomic&& target, T value,
                                               Op op = Op()) {
  return hipbuild::scan_and_update(group, target, value, op).exclusive;
}

}  // namespace cooperative_groups

#endif
#endif
