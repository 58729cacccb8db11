// Where the elements of a wmma fragment lie: in the registers of the mma instructions that NVIDIA
// builds it from. A product of 8 by 32 is computed as the transpose of one of 32 by 8.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <hipbuild/ptx/matrix.h>

namespace hipbuild {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
struct tf32;
struct s4;
struct u4;
struct b1;

// `Ptx` is the type to mma, and `Depth` the K of the shapes that the type has.
template <class StorageType, class PtxType, int Depth, int Packed = 1>
struct FormatOf {
  using Storage = StorageType;
  using Memory = typename std::conditional<Packed == 1, Storage, void>::type;
  using Ptx = PtxType;
  static constexpr int depth = Depth;
  static constexpr int packed = Packed;
};

// clang-format off
template <class T> struct Format : FormatOf<T, T, 0> {};
template <> struct Format<__half> : FormatOf<__half, _Float16, 16> {};
template <> struct Format<__nv_bfloat16> : FormatOf<__nv_bfloat16, ptx::Bfloat16, 16> {};
template <> struct Format<signed char> : FormatOf<signed char, signed char, 16> {};
template <> struct Format<unsigned char> : FormatOf<unsigned char, unsigned char, 16> {};
template <> struct Format<tf32> : FormatOf<float, ptx::Tensor32, 8> {};
template <> struct Format<double> : FormatOf<double, double, 4> {};
template <> struct Format<s4> : FormatOf<int, ptx::Signed4, 32, 8> {};
template <> struct Format<u4> : FormatOf<unsigned, ptx::Unsigned4, 32, 8> {};
template <> struct Format<b1> : FormatOf<unsigned, ptx::Unsigned1, 128, 32> {};
// clang-format on

template <class T, class Storage>
HIPBUILD_PTX Storage repeated(Storage value) {
  if constexpr (Format<T>::packed > 1) {
    constexpr unsigned mask = (1 << 32 / Format<T>::packed) - 1;
    return (value & mask) * (~0u / mask);
  }
  return value;
}

template <class Use, int M, int N, int K, class T>
struct Shape {
  using Storage = typename Format<T>::Storage;
  using Memory = typename Format<T>::Memory;
  static constexpr int packed = Format<T>::packed;
  static constexpr bool is_a = std::is_same<Use, matrix_a>::value;
  static constexpr bool is_sum = std::is_same<Use, accumulator>::value;
  static constexpr bool transposed = M < N;

  static constexpr bool exists =
      (K == 16  ? M * N == 256 && M >= 8 && N >= 8
       : K == 8 ? M == 16 && N == 16
                : M == 8 && N == 8) &&
      (!is_sum                         ? K == Format<T>::depth
       : std::is_same<T, float>::value ? K == 16 || K == 8
       : std::is_same<T, int>::value
           ? K == 16 || K == 32 || K == 128
           : K == Format<T>::depth && (std::is_same<T, __half>::value || K == 4));

  static constexpr int distinct = (is_sum ? M * N : is_a ? M * K : K * N) / 32;
  // Half operands have 16 elements in every shape, and repeat if they need fewer.
  static constexpr int elements = std::is_same<T, __half>::value && !is_sum ? 16 : distinct;
  static constexpr int stored = elements / packed;

  // The distance in elements from the start of a matrix of sums to `x[index]`.
  static HIPBUILD_PTX unsigned long offset(int index, unsigned stride, bool by_rows) {
    const unsigned across = ptx::quad() + index / 2 % 2 * 8 + (M == N ? 0 : index / 4 * 16);
    const unsigned along = 2 * ptx::place_in_quad() + index % 2 + (M == N ? index / 4 * 8 : 0);
    return by_rows != transposed ? 1ul * across * stride + along : 1ul * along * stride + across;
  }

  // The bytes are copied because programs keep tiles of several types in one buffer.
  static HIPBUILD_PTX void load_sums(Storage* x, const Storage* from, unsigned stride,
                                     bool by_rows) {
    sync_warp();
#pragma unroll
    for (int i = 0; i < stored; ++i)
      __builtin_memcpy(x + i, from + offset(i, stride, by_rows), sizeof *x);
    sync_warp();
  }

  // Each word of A or B is from a tile of 8 rows or columns, and 4 words deep.
  template <bool ByRows>
  static HIPBUILD_PTX void load_factor(Storage* x, const Memory* from, unsigned stride) {
    constexpr int size = sizeof(Storage), height = is_a != transposed ? 2 : 1;
    constexpr bool turned = is_a != ByRows;
    sync_warp();
    if constexpr (size == 8) {
      const unsigned line = ptx::quad(), term = ptx::place_in_quad();
      __builtin_memcpy(x, from + (turned ? 1ul * term * stride + line : 1ul * line * stride + term),
                       size);
    } else {
      constexpr int words = distinct * size / packed / 4, depth = K * size / packed / 16;
      const unsigned bytes = stride / packed * size;
      ptx::Pack<unsigned, words> own;
#pragma unroll
      for (int i = 0; i < words; ++i) {
        const int line = 8 * (i % height + i / (height * depth) * height);
        const int word = 4 * (i / height % depth);
        own.at[i] = ptx::cores::strided_tile<turned ? size : 0>(
            static_cast<const char*>(static_cast<const void*>(from)),
            turned ? 4 * word / size : line, bytes, turned ? line * size : 4 * word);
      }
#pragma unroll
      for (int i = 0; i < stored; i += sizeof own / size) __builtin_memcpy(x + i, &own, sizeof own);
    }
    sync_warp();
  }

  static HIPBUILD_PTX void store(Storage* to, const Storage* x, unsigned stride, bool by_rows) {
    sync_warp();
#pragma unroll
    for (int i = 0; i < stored; ++i)
      __builtin_memcpy(to + offset(i, stride, by_rows), x + i, sizeof *x);
    sync_warp();
  }
};

template <class Word, int Count, class Storage>
HIPBUILD_PTX ptx::Pack<Word, Count> words_at(const Storage* x, int tile) {
  ptx::Pack<Word, Count> words;
  __builtin_memcpy(&words, reinterpret_cast<const char*>(x) + tile * sizeof words, sizeof words);
  return words;
}

// Saturation turns an infinity into the largest number, and NaN into zero.
template <class D, ptx::Modifier... Modifiers, class Sum>
HIPBUILD_PTX D result(Sum sum) {
  if constexpr (ptx::has<Modifiers...>(ptx::kSatfinite) && std::is_same<Sum, float>::value) {
    constexpr float largest = sizeof(D) == 2 ? 65504 : __FLT_MAX__;
    sum = sum != sum ? 0 : ::fminf(::fmaxf(sum, -largest), largest);
  }
  return __builtin_bit_cast(D, static_cast<typename Format<D>::Ptx>(sum));
}

template <int M, int N, int K, class T, ptx::Modifier... Modifiers, class D, class Storage, class C>
HIPBUILD_PTX void multiply(D* d, const Storage* a, const Storage* b, const C* c) {
  using Ptx = typename Format<T>::Ptx;
  using Word = typename std::conditional<sizeof(Storage) == 8, double, unsigned>::type;
  using Sum = typename std::conditional<std::is_integral<D>::value, int, ptx::Wide<D>>::type;
  static_assert(std::is_integral<D>::value == std::is_integral<Storage>::value &&
                    std::is_integral<C>::value == std::is_integral<D>::value,
                "integer fragments need int accumulators, and others floating-point ones");
  constexpr int sums = M * N == 64 ? 2 : 4;
  constexpr int depth = K * sizeof(Storage) / (4 * sizeof(Word) * Format<T>::packed);
  constexpr bool stays_half = sizeof(C) == 2 && sizeof(D) == 2 && sizeof...(Modifiers) == 0;
#pragma unroll
  for (int tile = 0; tile < M * N / 32 / sums; ++tile) {
    const auto left = words_at<Word, depth * sums / 2>(M < N ? b : a, M == N ? 0 : tile);
    const auto right = words_at<Word, depth>(M < N ? a : b, M == N ? tile : 0);
    if constexpr (stays_half) {
      const auto sum =
          ptx::multiply_tiles<Ptx, Ptx>(left, right, words_at<ptx::Float16x2, 2>(c, tile));
      __builtin_memcpy(d + tile * sums, &sum, sizeof sum);
    } else {
      ptx::Pack<Sum, sums> sum;
#pragma unroll
      for (int i = 0; i < sums; ++i)
        sum.at[i] = __builtin_bit_cast(typename Format<C>::Ptx, c[tile * sums + i]);
      sum = ptx::multiply_tiles<Ptx, Ptx, Modifiers...>(left, right, sum);
#pragma unroll
      for (int i = 0; i < sums; ++i) d[tile * sums + i] = result<D, Modifiers...>(sum.at[i]);
    }
  }
}

}  // namespace wmma
}  // namespace hipbuild
