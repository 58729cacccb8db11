// The copy behind memcpy_async and its C functions. It is complete when it returns, as CUDA allows.
#pragma once

#include <hipbuild/dialect/qualifiers.h>
#include <stddef.h>
#include <stdint.h>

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

// For a cuda::aligned_size_t.
template <template <size_t> class Size, size_t Alignment>
HIPBUILD_INLINE void copy_share(void* to, const void* from, Size<Alignment> bytes, size_t rank,
                                size_t threads) {
  copy_chunks<(Alignment < 16 ? Alignment : 16)>(to, from, bytes, rank, threads);
}

}  // namespace hipbuild
