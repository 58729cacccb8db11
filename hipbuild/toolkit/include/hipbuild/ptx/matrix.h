// Matrix instructions, and their portable form, which is shuffles and ordinary arithmetic.
//
// In each 8-row tile, quad `q` holds row `q` of A and of the sums, and column `q` of B; its four
// lanes hold successive words.
#pragma once

#include <hipbuild/ptx/cores.h>
#include <hipbuild/ptx/integers.h>

namespace hipbuild {
namespace ptx {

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
__device__ __attribute__((noinline)) Pack<Sum, Sums> multiply_portably(Pack<Word, Words> a,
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

HIPBUILD_PTX Pack<float, 4> widen_sums(Pack<Float16x2, 2> c) {
  return {{c.at[0].x, c.at[0].y, c.at[1].x, c.at[1].y}};
}

HIPBUILD_PTX Pack<Float16x2, 2> narrow_sums(Pack<float, 4> d) {
  return {{Float16x2{_Float16(d.at[0]), _Float16(d.at[1])},
           Float16x2{_Float16(d.at[2]), _Float16(d.at[3])}}};
}

// Each word of 8-bit floats becomes two of halves, which lie `Step` words apart.
template <class T, int Step>
HIPBUILD_PTX Pack<unsigned, 2 * Step> as_halves(const unsigned* words) {
  Pack<unsigned, 2 * Step> halves;
#pragma unroll
  for (int i = 0; i < 2 * Step; ++i) {
    const auto pair = __builtin_bit_cast(Pack<Pack<T, 2>, 2>, words[i % Step]).at[i / Step];
    halves.at[i] = to_bits(Float16x2{_Float16(widen(pair.at[0])), _Float16(widen(pair.at[1]))});
  }
  return halves;
}

// Adds a product to `c`, with matrix cores if the GPU has them for these types.
template <class A, class B, Modifier... M, class Left, class Right, class Sum, int Count>
HIPBUILD_PTX Pack<Sum, Count> multiply_tiles(Left a, Right b, Pack<Sum, Count> c) {
  using namespace cores;
  using Sums = Pack<Sum, Count>;
  constexpr bool has_halves = std::is_same<Sum, Float16x2>::value;
  constexpr bool has_bytes =
      std::is_same<A, Float8e4m3>::value || std::is_same<A, Float8e5m2>::value;
  if constexpr (has_bytes && has_halves) {
    return narrow_sums(multiply_tiles<A, B>(a, b, widen_sums(c)));
  } else if constexpr (has_bytes) {
#pragma unroll
    for (unsigned i = 0; i < sizeof b / 4; ++i) {
      c = multiply_tiles<_Float16, _Float16>(as_halves<A, 2>(a.at + 2 * i),
                                             as_halves<B, 1>(b.at + i), c);
    }
    return c;
  } else if constexpr (number<A>() == kF64 && sizeof a > sizeof(double)) {
#pragma unroll
    for (unsigned i = 0; i < sizeof a / sizeof(double); ++i) {
      double* const own = c.at + 2 * i % Count;
      const auto sums = multiply_tiles<A, B>(
          Pack<A, 1>{{a.at[i]}}, Pack<B, 1>{{b.at[2 * i / Count]}}, Pack<Sum, 2>{{own[0], own[1]}});
      own[0] = sums.at[0], own[1] = sums.at[1];
    }
    return c;
  } else if constexpr (number<A>() == kOther) {
    return multiply_portably<A, B, M...>(a, b, c);
  } else {
    const auto portable = [](Words a, Words b, Words c) __attribute__((always_inline)) -> Words {
      const Left left = from_words<Left>(a);
      const Right right = from_words<Right>(b);
      const Sums sums = from_words<Sums>(c);
      if constexpr (std::is_same<Sum, Float16x2>::value) {
        return to_words(narrow_sums(multiply_portably<A, B>(left, right, widen_sums(sums))));
      } else {
        return to_words(multiply_portably<A, B, M...>(left, right, sums));
      }
    };
    constexpr bool saturates = number<Sum>() == kS32 && has<M...>(kSatfinite);
    constexpr int sums = has_halves ? kF16 : saturates ? kSaturated : number<Sum>();
    return from_words<Sums>(product<number<A>(), number<B>(), sums, sizeof a / 4, sizeof b / 4>(
        to_words(a), to_words(b), to_words(c), portable));
  }
}

template <class D, class A, class B, class C, Modifier... M, class Left, class Right, class Sums>
HIPBUILD_PTX Sums op_mma(Left a, Right b, Sums c) {
  return multiply_tiles<A, B, M...>(a, b, c);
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
template <class T, Modifier... M>
HIPBUILD_PTX Vector<unsigned, M...> op_ldmatrix(Address row_address) {
  Vector<unsigned, M...> tiles;
  sync_warp();
#pragma unroll
  for (int tile = 0; tile < vector_length<M...>(); ++tile) {
    tiles.at[tile] = cores::shared_tile<has<M...>(kTrans) ? 2 : 0>(row_address, 8 * tile);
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
    const unsigned row = read_quad<unsigned>(row_address, 2 * tile, quad());
    op_st<unsigned, kShared>(row + 4 * place_in_quad(), {{word}});
  }
  sync_warp();
}

}  // namespace ptx
}  // namespace hipbuild
