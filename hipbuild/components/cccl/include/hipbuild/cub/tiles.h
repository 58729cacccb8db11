// Loads and stores of partial tiles. A count below zero means no items, as when a block lies beyond
// the end of the data. hipCUB takes it for a huge one.
#pragma once

#include <hipbuild/cub/wave_wide.h>

#define HIPBUILD_GUARDED(Access)                                                        \
  template <class Base>                                                                 \
  struct Guarded##Access : Base {                                                       \
    using Base::Base;                                                                   \
    template <class Iterator, class Items>                                              \
    __device__ void Access(Iterator tile, Items& items) {                               \
      Base::Access(tile, items);                                                        \
    }                                                                                   \
    template <class Iterator, class Items, class... Default>                            \
    __device__ void Access(Iterator tile, Items& items, int valid, Default... beyond) { \
      Base::Access(tile, items, ::max(valid, 0), beyond...);                            \
    }                                                                                   \
  };

namespace hipbuild {
HIPBUILD_GUARDED(Load)
HIPBUILD_GUARDED(Store)
}  // namespace hipbuild

#undef HIPBUILD_GUARDED

#define HIPBUILD_DIRECT(Blocked, Striped)                                                     \
  template <class T, int Items, class Iterator>                                               \
  HIPBUILD_DEVICE_INLINE void Blocked(int thread, Iterator tile, T(&items)[Items]) {          \
    Rocm##Blocked(thread, tile, items);                                                       \
  }                                                                                           \
  template <class T, int Items, class Iterator, class... Default>                             \
  HIPBUILD_DEVICE_INLINE void Blocked(int thread, Iterator tile, T(&items)[Items], int valid, \
                                      Default... beyond) {                                    \
    Rocm##Blocked(thread, tile, items, ::max(valid, 0), beyond...);                           \
  }                                                                                           \
  template <int Threads, class T, int Items, class Iterator>                                  \
  HIPBUILD_DEVICE_INLINE void Striped(int thread, Iterator tile, T(&items)[Items]) {          \
    Rocm##Striped<Threads>(thread, tile, items);                                              \
  }                                                                                           \
  template <int Threads, class T, int Items, class Iterator, class... Default>                \
  HIPBUILD_DEVICE_INLINE void Striped(int thread, Iterator tile, T(&items)[Items], int valid, \
                                      Default... beyond) {                                    \
    Rocm##Striped<Threads>(thread, tile, items, ::max(valid, 0), beyond...);                  \
  }

BEGIN_HIPCUB_NAMESPACE
HIPBUILD_DIRECT(LoadDirectBlocked, LoadDirectStriped)
HIPBUILD_DIRECT(StoreDirectBlocked, StoreDirectStriped)
END_HIPCUB_NAMESPACE

#undef HIPBUILD_DIRECT
