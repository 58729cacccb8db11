// Reductions over tiles and coalesced groups.
#ifndef _COOPERATIVE_GROUPS_REDUCE_H
#define _COOPERATIVE_GROUPS_REDUCE_H
#ifdef __HIP__

#include <hipbuild/groups/operations.h>

namespace hipbuild {

template <class T, class Op>
HIPBUILD_DEVICE_INLINE T reduce_group(const cooperative_groups::coalesced_group& group, T value,
                                      Op& op) {
  return reduce_lanes(state_of(group).lanes, value, op);
}

template <unsigned Size, class T, class Op>
HIPBUILD_DEVICE_INLINE T reduce_group(const warp_tile<Size>&, T value, Op& op) {
  return reduce_run<Size>(value, op);
}

template <unsigned Size, class T, class Op>
HIPBUILD_DEVICE_INLINE T reduce_group(const multi_warp_tile<Size>& tile, T value, Op& op) {
  return tile.fold_warps(reduce_run<warp_size>(value, op), Size / warp_size, op);
}

}  // namespace hipbuild

namespace cooperative_groups {

template <class Group, class T, class Op>
HIPBUILD_DEVICE_INLINE T reduce(const Group& group, T value, Op op) {
  return hipbuild::reduce_group(group, value, op);
}

template <class Group, class Atomic, class T, class Op>
HIPBUILD_DEVICE_INLINE void reduce_update_async(const Group& group, Atomic&& target, T value,
                                                Op op) {
  value = hipbuild::reduce_group(group, value, op);
  if (group.thread_rank() == 0) hipbuild::atomic_update(target, value, op);
}

template <class Group, class Atomic, class T, class Op>
HIPBUILD_DEVICE_INLINE auto reduce_store_async(const Group& group, Atomic&& target, T value, Op op)
    -> decltype(target.store(value)) {
  value = hipbuild::reduce_group(group, value, op);
  if (group.thread_rank() == 0) target.store(value, hipbuild::relaxed());
}

template <class Group, class Target, class T, class Op>
HIPBUILD_DEVICE_INLINE void reduce_store_async(const Group& group, Target* target, T value, Op op) {
  value = hipbuild::reduce_group(group, value, op);
  if (group.thread_rank() == 0) *target = value;
}

}  // namespace cooperative_groups

#endif
#endif
