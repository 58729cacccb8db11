// Where CUB's minima and maxima start. hipCUB asks std::numeric_limits, which answers zero for
// 16-bit floats.
#pragma once

#include <cuda_bf16.h>
#include <hipbuild/cub.h>
#include <hipbuild/cub/bfloat16.h>

BEGIN_HIPCUB_NAMESPACE

namespace detail {

#define HIPBUILD_START(name, bits)                           \
  template <class T, hipbuild::IfSame<T, __nv_bfloat16> = 0> \
  HIPBUILD_PREFERRED HIPBUILD_INLINE T name() {              \
    return __ushort_as_bfloat16(bits);                       \
  }

HIPBUILD_START(get_max_value, 0x7f7f)
HIPBUILD_START(get_lowest_value, 0xff7f)
HIPBUILD_START(get_max_special_value, 0x7f80)
HIPBUILD_START(get_lowest_special_value, 0xff80)

#undef HIPBUILD_START

}  // namespace detail

END_HIPCUB_NAMESPACE

#define DeviceSegmentedReduce RocmSegmentedReduce
#include <hipcub/backend/rocprim/device/device_reduce.hpp>
#include <hipcub/backend/rocprim/device/device_segmented_reduce.hpp>
#undef DeviceSegmentedReduce

BEGIN_HIPCUB_NAMESPACE

struct DeviceSegmentedReduce : RocmSegmentedReduce {
#define HIPBUILD_EXTREME(name, start)                                                              \
  template <class Input, class Output, class Count, class Offsets>                                 \
  static hipError_t name(void* storage, size_t& bytes, Input input, Output output, Count segments, \
                         Offsets begins, Offsets ends, hipStream_t stream = 0, bool = false) {     \
    using Value = typename std::iterator_traits<Input>::value_type;                                \
    return Reduce(storage, bytes, input, output, segments, begins, ends, ::hipcub::name(),         \
                  detail::get_##start##_value<Value>(), stream);                                   \
  }

  HIPBUILD_EXTREME(Min, max)
  HIPBUILD_EXTREME(Max, lowest)

#undef HIPBUILD_EXTREME
};

END_HIPCUB_NAMESPACE
