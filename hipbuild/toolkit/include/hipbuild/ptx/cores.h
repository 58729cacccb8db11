// The three operations on matrices that a GPU with matrix cores does in its own way.
//
// As written they serve any GPU. hipbuild/ir/matrix finds these functions by name, and reads their
// template arguments.
#pragma once

#include <hipbuild/ptx/memory.h>

namespace hipbuild {
namespace ptx {

// The 32 lanes form 8 quads. A 64-lane wave is always two such groups.
HIPBUILD_PTX unsigned quad() { return wave_lane_id() / 4 % 8; }
HIPBUILD_PTX unsigned place_in_quad() { return wave_lane_id() % 4; }

template <class T>
HIPBUILD_PTX T read_quad(T value, unsigned quad, unsigned place) {
  return read_wave_lane(value, (wave_lane_id() & 32) + 4 * quad + place);
}

namespace cores {

enum Number { kOther, kF16, kBf16, kTf32, kS8, kU8, kF32, kS32, kSaturated, kF64 };

template <class T>
HIPBUILD_PTX constexpr Number number() {
  return std::is_same<T, _Float16>::value        ? kF16
         : std::is_same<T, Bfloat16>::value      ? kBf16
         : std::is_same<T, Tensor32>::value      ? kTf32
         : std::is_same<T, signed char>::value   ? kS8
         : std::is_same<T, unsigned char>::value ? kU8
         : std::is_same<T, float>::value         ? kF32
         : std::is_same<T, int>::value           ? kS32
         : std::is_same<T, double>::value        ? kF64
                                                 : kOther;
}

// One lane's part of an operand, with zeros after it.
typedef unsigned Words __attribute__((ext_vector_type(4)));

template <class T>
HIPBUILD_PTX Words to_words(T operand) {
  const auto own = __builtin_bit_cast(Pack<unsigned, sizeof(T) / 4>, operand);
  Words words = {};
#pragma unroll
  for (unsigned i = 0; i < sizeof(T) / 4; ++i) words[i] = own.at[i];
  return words;
}

template <class T>
HIPBUILD_PTX T from_words(Words words) {
  Pack<unsigned, sizeof(T) / 4> own;
#pragma unroll
  for (unsigned i = 0; i < sizeof(T) / 4; ++i) own.at[i] = words[i];
  return __builtin_bit_cast(T, own);
}

template <int A, int B, int Sums, int WordsOfA, int WordsOfB, class Portable>
HIPBUILD_PTX Words product(Words a, Words b, Words c, Portable portable) {
  return portable(a, b, c);
}

// A tile has 8 lines of 4 words. Quad `q` gets line `q`, and its lanes successive words. If the
// lines are columns in memory, `Turned` is the size of an element in bytes.
template <int Turned, class Find>
HIPBUILD_PTX unsigned own_word(Find find) {
  constexpr int size = Turned ? Turned : 4, count = 4 / size;
  Pack<Word<size>, count> word;
#pragma unroll
  for (int i = 0; i < count; ++i) {
    const void* from = Turned ? find(count * place_in_quad() + i, size * quad())
                              : find(quad(), 4 * place_in_quad());
    word.at[i] = static_cast<const Block<size>*>(from)->words[0];
  }
  return __builtin_bit_cast(unsigned, word);
}

// Lane `first + row` has the address of that row in shared memory.
template <int Turned>
HIPBUILD_PTX unsigned shared_tile(unsigned address, unsigned first) {
  return own_word<Turned>([=](unsigned row, unsigned column) {
    return pointer_to<char, kShared>(read_quad(address, first / 4, row) + column);
  });
}

// `stride` and `left` are in bytes.
template <int Turned>
HIPBUILD_PTX unsigned strided_tile(const char* matrix, unsigned top, unsigned stride,
                                   unsigned left) {
  return own_word<Turned>([=](unsigned row, unsigned column) {
    return matrix + 1ul * (top + row) * stride + left + column;
  });
}

}  // namespace cores
}  // namespace ptx
}  // namespace hipbuild
