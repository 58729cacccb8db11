// threadIdx and its kin, which in CUDA convert to uint3 as well as to dim3.
#pragma once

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
