// Matrix instructions, by shuffles and ordinary arithmetic.
//
// The 32 lanes form 8 quads. In each 8-row tile, quad `q` holds row `q` of A and of the sums, and
// column `q` of B; its four lanes hold successive words. A 64-lane wave is always two such groups.
#pragma once

#include <hipbuild/ptx/integers.h>
#include <hipbuild/ptx/memory.h>

namespace hipbuild {
namespace ptx {

HIPBUILD_PTX unsigned quad() { return wave_lane_id() / 4 % 8; }
HIPBUILD_PTX unsigned place_in_quad() { return wave_lane_id() % 4; }

template <class T>
HIPBUILD_PTX T read_quad(T value, unsigned quad, unsigned place) {
  return read_wave_lane(value, (wave_lane_id() & 32) + 4 * quad + place);
}

// Adds the products of the elements in two words.
template <class A, class B, Modifier... M, class Word, class Sum>
HIPBUILD_PTX Sum add_products(Word a, Word b, Sum sum) {
  if constexpr (std::is_same<A, Unsigned1>::value) {
    return sum + __builtin_popcount(has<M...>(kXor) ? a ^ b : a & b);
  } else if constexpr (std::is_integral<A>::value) {
    using WordA = typename std::conditional<FieldOf<A>::is_signed, int, unsigned>::type;
    using WordB = typename std::conditional<FieldOf<B>::is_signed, int, unsigned>::type;
    return op_dp4a<WordA, WordB>(a, b, sum);
  } else if constexpr (std::is_integral<Sum>::value) {
#pragma unroll
    for (int bit = 0; bit < 32; bit += A::width) {
      sum += extract(a, bit, A::width, A::is_signed) * extract(b, bit, B::width, B::is_signed);
    }
    return sum;
  } else {
    constexpr int count = sizeof(Word) / sizeof(A);
    const auto left = __builtin_bit_cast(Pack<A, count>, a);
    const auto right = __builtin_bit_cast(Pack<B, count>, b);
#pragma unroll
    for (int i = 0; i < count; ++i) sum = ::fma(widen(left.at[i]), widen(right.at[i]), sum);
    return sum;
  }
}

// Adds the product of `Sums / 2` tiles of A, one above another, and `Depth` tiles of B.
// Kernels unroll hundreds of these, and copies of it would take most of their time to compile.
template <class A, class B, Modifier... M, class Word, class Sum, int Words, int Depth, int Sums>
__device__ __attribute__((noinline)) Pack<Sum, Sums> multiply_tiles(Pack<Word, Words> a,
                                                                    Pack<Word, Depth> b,
                                                                    Pack<Sum, Sums> c) {
  constexpr int height = Sums / 2;
  static_assert(Words == height * Depth, "the fragments do not match");
  // Integer products are summed apart, since only the total saturates.
  Pack<Sum, Sums> sums = std::is_integral<Sum>::value ? Pack<Sum, Sums>{} : c;
#pragma unroll
  for (int step = 0; step < 4 * Depth; ++step) {
    const Word even = read_quad(b.at[step / 4], 2 * place_in_quad(), step % 4);
    const Word odd = read_quad(b.at[step / 4], 2 * place_in_quad() + 1, step % 4);
#pragma unroll
    for (int tile = 0; tile < height; ++tile) {
      const Word row = read_quad(a.at[step / 4 * height + tile], quad(), step % 4);
      sums.at[2 * tile] = add_products<A, B, M...>(row, even, sums.at[2 * tile]);
      sums.at[2 * tile + 1] = add_products<A, B, M...>(row, odd, sums.at[2 * tile + 1]);
    }
  }
  if constexpr (std::is_integral<Sum>::value) {
#pragma unroll
    for (int i = 0; i < Sums; ++i) {
      sums.at[i] = has<M...>(kSatfinite) ? op_add<Sum, kSat>(sums.at[i], c.at[i])
                                         : op_add(sums.at[i], c.at[i]);
    }
  }
  return sums;
}

template <class D, class A, class B, class C, Modifier... M, class Left, class Right, int Sums>
HIPBUILD_PTX Pack<C, Sums> op_mma(Left a, Right b, Pack<C, Sums> c) {
  return multiply_tiles<A, B, M...>(a, b, c);
}

template <class D, class A, class B, class C, class Left, class Right>
HIPBUILD_PTX Pack<Float16x2, 2> op_mma(Left a, Right b, Pack<Float16x2, 2> c) {
  const Pack<float, 4> d =
      multiply_tiles<A, B>(a, b, Pack<float, 4>{{c.at[0].x, c.at[0].y, c.at[1].x, c.at[1].y}});
  return {{Float16x2{_Float16(d.at[0]), _Float16(d.at[1])},
           Float16x2{_Float16(d.at[2]), _Float16(d.at[3])}}};
}

template <class T, Modifier...>
HIPBUILD_PTX unsigned op_movmatrix(unsigned a) {
  const unsigned shift = quad() % 2 * 16;
  const unsigned low = read_quad(a, 2 * place_in_quad(), quad() / 2) >> shift;
  const unsigned high = read_quad(a, 2 * place_in_quad() + 1, quad() / 2) >> shift;
  return high << 16 | (low & 0xffff);
}

// Lane `8 * tile + row` has that row's address. A generic address of shared memory ends in its
// offset.
HIPBUILD_PTX unsigned own_word_of_tile(unsigned row_address, int tile) {
  return read_quad(row_address, 2 * tile, quad()) + 4 * place_in_quad();
}

template <class T, Modifier... M>
HIPBUILD_PTX Vector<unsigned, M...> op_ldmatrix(Address row_address) {
  Vector<unsigned, M...> tiles;
  sync_warp();
#pragma unroll
  for (int tile = 0; tile < vector_length<M...>(); ++tile) {
    const unsigned word = op_ld<unsigned, kShared>(own_word_of_tile(row_address, tile)).at[0];
    tiles.at[tile] = has<M...>(kTrans) ? op_movmatrix<T>(word) : word;
  }
  sync_warp();
  return tiles;
}

template <class T, Modifier... M>
HIPBUILD_PTX void op_stmatrix(Address row_address, Vector<unsigned, M...> tiles) {
  sync_warp();
#pragma unroll
  for (int tile = 0; tile < vector_length<M...>(); ++tile) {
    const unsigned word = has<M...>(kTrans) ? op_movmatrix<T>(tiles.at[tile]) : tiles.at[tile];
    op_st<unsigned, kShared>(own_word_of_tile(row_address, tile), {{word}});
  }
  sync_warp();
}

}  // namespace ptx
}  // namespace hipbuild
