// CUB's BlockReduce, which takes any count of valid threads and keeps the order of operands.
#pragma once

#include <hipbuild/cub/wave_wide.h>

BEGIN_HIPCUB_NAMESPACE

// rocPRIM's raking reorders operands, and reads beyond its storage in blocks of odd sizes.
template <class T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1,
          int = 0>
class BlockReduce : public WaveBlockReduce<T, X, BLOCK_REDUCE_WARP_REDUCTIONS, Y, Z> {
  using Base = WaveBlockReduce<T, X, BLOCK_REDUCE_WARP_REDUCTIONS, Y, Z>;

 public:
  using Base::Base;
  using Base::Reduce;
  using Base::Sum;

  __device__ T Sum(T input, int valid) { return Base::Sum(input, ::min(valid, X * Y * Z)); }

  template <class Operator>
  __device__ T Reduce(T input, Operator op, int valid) {
    return Base::Reduce(input, op, ::min(valid, X * Y * Z));
  }
};

END_HIPCUB_NAMESPACE
