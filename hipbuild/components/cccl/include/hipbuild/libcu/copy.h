// The copy behind every memcpy_async. It is complete when it returns, which CUDA allows.
#pragma once

#include <hipbuild/libcu/base.h>

namespace cuda {

template <size_t Alignment>
struct aligned_size_t {
  static constexpr size_t align = Alignment;
  size_t value;

  constexpr explicit aligned_size_t(size_t size) : value(size) {}
  constexpr operator size_t() const { return value; }
};

}  // namespace cuda

namespace hipbuild {

template <size_t Chunk>
HIPBUILD_INLINE void copy_chunks(void* to, const void* from, size_t bytes, size_t rank,
                                 size_t threads) {
  for (size_t at = rank * Chunk; at < bytes; at += threads * Chunk) {
    __builtin_memcpy(__builtin_assume_aligned(static_cast<char*>(to) + at, Chunk),
                     __builtin_assume_aligned(static_cast<const char*>(from) + at, Chunk), Chunk);
  }
}

// Copies the share of thread `rank` out of `threads`, in the widest chunks that alignment allows.
HIPBUILD_INLINE void copy_share(void* to, const void* from, size_t bytes, size_t rank,
                                size_t threads) {
  size_t offsets = uintptr_t(to) | uintptr_t(from) | bytes;
  if (offsets % 16 == 0) return copy_chunks<16>(to, from, bytes, rank, threads);
  if (offsets % 4 == 0) return copy_chunks<4>(to, from, bytes, rank, threads);
  copy_chunks<1>(to, from, bytes, rank, threads);
}

template <size_t Alignment>
HIPBUILD_INLINE void copy_share(void* to, const void* from, cuda::aligned_size_t<Alignment> bytes,
                                size_t rank, size_t threads) {
  copy_chunks<(Alignment < 16 ? Alignment : 16)>(to, from, bytes, rank, threads);
}

}  // namespace hipbuild
