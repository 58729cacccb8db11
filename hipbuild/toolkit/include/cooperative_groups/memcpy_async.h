// Copies shared out among a group. They are done at once, so waiting is only a barrier.
#ifndef _COOPERATIVE_GROUPS_MEMCPY_ASYNC
#define _COOPERATIVE_GROUPS_MEMCPY_ASYNC
#ifdef __HIP__

#include <cooperative_groups.h>
#include <hipbuild/groups/copy.h>

namespace cooperative_groups {

template <class Group, class T, class Size>
HIPBUILD_DEVICE_INLINE void memcpy_async(const Group& group, T* to, const T* from, Size bytes) {
  hipbuild::copy_share(to, from, bytes, group.thread_rank(), group.size());
}

template <class Group, class T, class ToCount, class FromCount>
HIPBUILD_DEVICE_INLINE void memcpy_async(const Group& group, T* to, ToCount to_count, const T* from,
                                         FromCount from_count) {
  size_t count = size_t(to_count) < size_t(from_count) ? size_t(to_count) : size_t(from_count);
  hipbuild::copy_share(to, from, count * sizeof(T), group.thread_rank(), group.size());
}

template <class Group>
HIPBUILD_DEVICE_INLINE void wait(const Group& group) {
  group.sync();
}

template <unsigned Stages, class Group>
HIPBUILD_DEVICE_INLINE void wait_prior(const Group& group) {
  group.sync();
}

}  // namespace cooperative_groups

#endif
#endif
