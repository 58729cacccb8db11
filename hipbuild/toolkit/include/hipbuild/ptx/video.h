// The video instructions, whose operands are bytes, halves or the whole of a word.
#pragma once

#include <hipbuild/ptx/bits.h>
#include <hipbuild/ptx/compare.h>

namespace hipbuild {
namespace ptx {

// A source such as `-a.b2`. The selector is spelled as in PTX, and is empty if there is none.
struct Selected {
  unsigned word;
  const char* selector;
  bool negated;

  template <class T>
  HIPBUILD_PTX Selected(T word, const char* selector, bool negated)
      : word(word), selector(selector), negated(negated) {}
};

HIPBUILD_PTX int part_width(const char* selector) {
  return selector[0] == 'b' ? 8 : selector[0] == 'h' ? 16 : 32;
}

HIPBUILD_PTX int part_start(const char* selector) {
  return selector[0] ? (selector[1] - '0') * part_width(selector) : 0;
}

template <class T>
HIPBUILD_PTX long long part(Selected a) {
  return extract(a.word, part_start(a.selector), part_width(a.selector), std::is_signed<T>::value);
}

// Saturates a scalar result, then combines it with `c` or puts it into a part of `c`.
template <class D, Modifier... M, class Exact>
HIPBUILD_PTX unsigned deliver(const char* selector, Exact result, D c) {
  const int width = part_width(selector);
  if (has<M...>(kSat)) result = saturate(result, width, std::is_signed<D>::value);
  if (has<M...>(kAdd)) return result + c;
  if (has<M...>(kMin)) return result < c ? result : c;
  if (has<M...>(kMax)) return result > c ? result : c;
  return op_bfi<unsigned>(result, c, part_start(selector), width);
}

// Applies `function` to `Count` lanes. Each source's selector picks from the lanes of both.
template <int Count, class D, class A, class B, Modifier... M, class Function>
HIPBUILD_PTX unsigned lanewise(const char* mask, Selected a, Selected b, unsigned c,
                               Function function) {
  constexpr int width = 32 / Count;
  const unsigned long long both = static_cast<unsigned long long>(b.word) << 32 | a.word;
  unsigned written = mask[0] ? 0 : ~0u;
#pragma unroll
  for (int i = 0; i < Count && mask[i] && mask[i + 1]; ++i) written |= 1 << (mask[i + 1] - '0');
#pragma unroll
  for (int lane = 0; lane < Count; ++lane) {
    const int from_a = a.selector[0] ? a.selector[Count - lane] - '0' : lane;
    const int from_b = b.selector[0] ? b.selector[Count - lane] - '0' : Count + lane;
    int result = function(extract(both, from_a * width, width, std::is_signed<A>::value),
                          extract(both, from_b * width, width, std::is_signed<B>::value));
    if (has<M...>(kSat)) result = saturate(result, width, std::is_signed<D>::value);
    if (written >> lane & 1) {
      c = has<M...>(kAdd) ? c + result : op_bfi<unsigned>(result, c, lane * width, width);
    }
  }
  return c;
}

#define HIPBUILD_PTX_SIMD(name, count, expression)                                                 \
  template <class D, class A, class B, Modifier... M>                                              \
  HIPBUILD_PTX unsigned op_##name##count(const char* mask, Selected a, Selected b, unsigned c) {   \
    return lanewise<count, D, A, B, M...>(mask, a, b, c, [](int x, int y) { return expression; }); \
  }

#define HIPBUILD_PTX_VIDEO(name, expression)                                               \
  template <class D, class A, class B, Modifier... M>                                      \
  HIPBUILD_PTX unsigned op_##name(const char* selector, Selected a, Selected b, D c = 0) { \
    const long long x = part<A>(a), y = part<B>(b);                                        \
    return deliver<D, M...>(selector, expression, c);                                      \
  }                                                                                        \
  HIPBUILD_PTX_SIMD(name, 2, expression)                                                   \
  HIPBUILD_PTX_SIMD(name, 4, expression)

HIPBUILD_PTX_VIDEO(vadd, x + y)
HIPBUILD_PTX_VIDEO(vsub, x - y)
HIPBUILD_PTX_VIDEO(vabsdiff, x < y ? y - x : x - y)
HIPBUILD_PTX_VIDEO(vmin, x < y ? x : y)
HIPBUILD_PTX_VIDEO(vmax, x < y ? y : x)
HIPBUILD_PTX_SIMD(vavrg, 2, (x + y + (x + y >= 0)) >> 1)
HIPBUILD_PTX_SIMD(vavrg, 4, (x + y + (x + y >= 0)) >> 1)

#undef HIPBUILD_PTX_VIDEO
#undef HIPBUILD_PTX_SIMD

template <class D, class A, class B, Modifier... M>
HIPBUILD_PTX unsigned op_vshl(const char* selector, Selected a, Selected b, D c = 0) {
  return deliver<D, M...>(selector, part<A>(a) * (__int128(1) << limited<M...>(part<B>(b))), c);
}

template <class D, class A, class B, Modifier... M>
HIPBUILD_PTX unsigned op_vshr(const char* selector, Selected a, Selected b, D c = 0) {
  return deliver<D, M...>(selector, part<A>(a) >> limited<M...>(part<B>(b)), c);
}

template <class D, class A, class B, Modifier... M>
HIPBUILD_PTX unsigned op_vmad(Selected a, Selected b, Selected c) {
  const bool negative = a.negated != b.negated;
  const bool is_signed =
      std::is_signed<A>::value || std::is_signed<B>::value || negative || c.negated;
  const __int128 product = __int128(part<A>(a)) * part<B>(b);
  const long long addend = extract(c.word, 0, 32, is_signed);
  __int128 result =
      (negative ? -product : product) + (c.negated ? -addend : addend) + has<M...>(kPo);
  result >>= has<M...>(kShr7) ? 7 : has<M...>(kShr15) ? 15 : 0;
  return has<M...>(kSat) ? saturate(result, 32, is_signed) : result;
}

template <class A, class B, Modifier... M>
HIPBUILD_PTX unsigned op_vset(const char* selector, Selected a, Selected b, unsigned c = 0) {
  const long long result = holds<M...>(part<A>(a), part<B>(b));
  return deliver<unsigned, M...>(selector, result, c);
}

template <class A, class B, Modifier... M>
HIPBUILD_PTX unsigned op_vset2(const char* mask, Selected a, Selected b, unsigned c) {
  return lanewise<2, unsigned, A, B, M...>(mask, a, b, c,
                                           [](int x, int y) { return holds<M...>(x, y); });
}

template <class A, class B, Modifier... M>
HIPBUILD_PTX unsigned op_vset4(const char* mask, Selected a, Selected b, unsigned c) {
  return lanewise<4, unsigned, A, B, M...>(mask, a, b, c,
                                           [](int x, int y) { return holds<M...>(x, y); });
}

}  // namespace ptx
}  // namespace hipbuild
