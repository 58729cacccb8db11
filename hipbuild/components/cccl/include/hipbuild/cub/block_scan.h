// CUB's BlockScan, whose prefix callback is called by the first warp. hipCUB's is by the first
// wave.
#pragma once

// clang-format off
#include <hipbuild/warp.h>
#include <hipbuild/cub/wave_wide.h>
// clang-format on

BEGIN_HIPCUB_NAMESPACE

template <class T, class Operator, class State, int Arch, class Delay>
class TilePrefixCallbackOp;

template <class T, int X, BlockScanAlgorithm Algorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1,
          int = 0>
class BlockScan : public WaveBlockScan<T, X, Algorithm, Y, Z> {
  using Base = WaveBlockScan<T, X, Algorithm, Y, Z>;

  template <class Callback>
  struct InFirstWarp {
    Callback& callback;

    __device__ T operator()(T aggregate) {
      if (RowMajorTid(X, Y, Z) >= hipbuild::warp_size) return aggregate;
      return callback(aggregate);
    }
  };

  template <class Callback>
  __device__ static InFirstWarp<Callback> confined(Callback& callback) {
    return {callback};
  }

  // hipCUB's own looks back with all lanes of the wave.
  template <class U, class Operator, class State, int Arch, class Delay>
  __device__ static auto& confined(
      TilePrefixCallbackOp<U, Operator, State, Arch, Delay>& callback) {
    return callback;
  }

 public:
  using Base::Base;

// Each has the signature of one of the base's, which it hides.
#define HIPBUILD_SCANS(Sum, Scan)                                                              \
  using Base::Sum;                                                                             \
  using Base::Scan;                                                                            \
  template <class Callback>                                                                    \
  __device__ void Sum(T input, T& output, Callback& callback) {                                \
    auto&& prefix = confined(callback);                                                        \
    Base::Sum(input, output, prefix);                                                          \
  }                                                                                            \
  template <int Items, class Callback>                                                         \
  __device__ void Sum(T(&input)[Items], T(&output)[Items], Callback& callback) {               \
    auto&& prefix = confined(callback);                                                        \
    Base::Sum(input, output, prefix);                                                          \
  }                                                                                            \
  template <class Operator, class Callback>                                                    \
  __device__ void Scan(T input, T& output, Operator op, Callback& callback) {                  \
    auto&& prefix = confined(callback);                                                        \
    Base::Scan(input, output, op, prefix);                                                     \
  }                                                                                            \
  template <int Items, class Operator, class Callback>                                         \
  __device__ void Scan(T(&input)[Items], T(&output)[Items], Operator op, Callback& callback) { \
    auto&& prefix = confined(callback);                                                        \
    Base::Scan(input, output, op, prefix);                                                     \
  }

  HIPBUILD_SCANS(InclusiveSum, InclusiveScan)
  HIPBUILD_SCANS(ExclusiveSum, ExclusiveScan)

#undef HIPBUILD_SCANS
};

END_HIPCUB_NAMESPACE
