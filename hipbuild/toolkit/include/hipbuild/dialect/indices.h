// threadIdx and its kin, which in CUDA are variables of the types uint3 and dim3.
#pragma once

#ifdef HIPBUILD_NVCC

// A __host__ __device__ function may name them where the host does not get to.
#ifdef __HIP_DEVICE_COMPILE__
#define HIPBUILD_UNDEFINED
#else
#define HIPBUILD_UNDEFINED __attribute__((weak))
#endif

// Nothing defines them: ir/indices.py makes a copy with the reader wherever one is used. A reader
// must bring no source locations along, so it calls the device library itself.
#define HIPBUILD_INDEX(Type, name, query)                                                  \
  extern const __device__ HIPBUILD_UNDEFINED Type name;                                    \
  extern "C" __device__ __attribute__((always_inline, nodebug)) void hipbuild_read_##name( \
      unsigned* to) {                                                                      \
    to[0] = query(0), to[1] = query(1), to[2] = query(2);                                  \
  }

HIPBUILD_INDEX(uint3, threadIdx, __ockl_get_local_id)
HIPBUILD_INDEX(uint3, blockIdx, __ockl_get_group_id)
HIPBUILD_INDEX(dim3, blockDim, __ockl_get_local_size)
HIPBUILD_INDEX(dim3, gridDim, __ockl_get_num_groups)

#undef HIPBUILD_INDEX
#undef HIPBUILD_UNDEFINED

#else  // A HIP file that reads the toolkit's headers has no step on its IR.

namespace hipbuild {

// The coordinates stay properties, so that only those in use are read.
template <class HipIndex>
struct Index : HipIndex {
  HIPBUILD_DEVICE_INLINE operator uint3() const { return {this->x, this->y, this->z}; }
};

template <class HipIndex>
using IndexLike = Index<typename std::remove_const<HipIndex>::type>;

}  // namespace hipbuild

static constexpr __device__ hipbuild::IndexLike<decltype(__hip_threadIdx)> threadIdx{};
static constexpr __device__ hipbuild::IndexLike<decltype(__hip_blockIdx)> blockIdx{};
static constexpr __device__ hipbuild::IndexLike<decltype(__hip_blockDim)> blockDim{};
static constexpr __device__ hipbuild::IndexLike<decltype(__hip_gridDim)> gridDim{};

#endif
