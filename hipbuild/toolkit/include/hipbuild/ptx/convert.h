// cvt. There, `.ftz` applies only to an operand or result of type f32.
#pragma once

#include <hipbuild/ptx/formats.h>

namespace hipbuild {
namespace ptx {

template <Modifier... M, class T>
HIPBUILD_PTX T flushed_if_float(T x) {
  if constexpr (std::is_same<T, float>::value) return flushed<M...>(x);
  return x;
}

template <class To, class From, Modifier... M>
HIPBUILD_PTX To op_cvt_integer(From a) {
  using Range = FieldOf<To>;
  if (!has<M...>(kSat)) return a;
  if (a < 0) return static_cast<long long>(a) < Range::lowest ? To(Range::lowest) : To(a);
  return static_cast<unsigned long long>(a) > Range::highest ? To(Range::highest) : To(a);
}

template <class To, class From, Modifier... M>
HIPBUILD_PTX To op_cvt_to_integer(From a) {
  constexpr bool is_signed = std::is_signed<To>::value;
  const Wide<From> x = whole<M...>(widen(flushed_if_float<M...>(a)));
  if (x != x) return sizeof(From) == 8 || sizeof(To) == 8 ? sign_bit<To>() : 0;
  if constexpr (sizeof(To) == 8) return is_signed ? saturate_ll(x) : saturate_ull(x);
  if constexpr (is_signed) return op_cvt_integer<To, int, kSat>(saturate_int(x));
  return op_cvt_integer<To, unsigned, kSat>(saturate_uint(x));
}

#define HIPBUILD_PTX_DIRECTED(name) \
  (has<M...>(kRz) ? ::name##_rz(a) : has<M...>(kRm) ? ::name##_rd(a) : ::name##_ru(a))

template <class To, class From, Modifier... M>
HIPBUILD_PTX To op_cvt_from_integer(From a) {
  constexpr bool nearest = has<M...>(kRn);
  if constexpr (std::is_same<To, Wide<To>>::value && (nearest || sizeof(From) < sizeof(To))) {
    return clamped<M...>(To(a));
  } else if constexpr (std::is_same<To, double>::value) {
    return clamped<M...>(std::is_signed<From>::value ? HIPBUILD_PTX_DIRECTED(__ll2double)
                                                     : HIPBUILD_PTX_DIRECTED(__ull2double));
  } else if constexpr (std::is_same<To, float>::value) {
    return clamped<M...>(std::is_signed<From>::value ? HIPBUILD_PTX_DIRECTED(__ll2float)
                                                     : HIPBUILD_PTX_DIRECTED(__ull2float));
  } else {
    // An integer that a float cannot hold is beyond the range of half anyway.
    return clamped<M...>(narrow<To, M...>(is_half<To>() ? float(a) : sticky_float(a)));
  }
}

#undef HIPBUILD_PTX_DIRECTED

template <class To, class From, Modifier... M>
HIPBUILD_PTX To op_cvt(From a) {
  Wide<From> x = widen(flushed_if_float<M...>(a));
  if constexpr (has<M...>(kRni, kRzi, kRmi, kRpi)) x = whole<M...>(x);
  return clamped<M...>(flushed_if_float<M...>(narrow<To, M...>(x)));
}

// The first operand goes to the upper half.
template <class To, class From, Modifier... M>
HIPBUILD_PTX To op_cvt_two(From high, From low) {
  using E = Element<To>;
  return __builtin_bit_cast(To,
                            Pack<E, 2>{{op_cvt<E, From, M...>(low), op_cvt<E, From, M...>(high)}});
}

template <class To, class From, Modifier... M>
HIPBUILD_PTX To op_cvt_pair(From a) {
  return op_cvt_two<To, Element<From>, M...>(element(a, 1), element(a, 0));
}

template <class To, class From, class Rest, Modifier...>
HIPBUILD_PTX unsigned op_cvt_pack_into(From high, From low, Rest rest) {
  constexpr int width = FieldOf<To>::width;
  const auto field = [](From x) {
    return extract(saturate(x, width, FieldOf<To>::is_signed), 0, width, false);
  };
  return static_cast<unsigned long long>(rest) << 2 * width | field(high) << width | field(low);
}

template <class To, class From, Modifier...>
HIPBUILD_PTX unsigned op_cvt_pack(From high, From low) {
  return op_cvt_pack_into<To>(high, low, 0u);
}

}  // namespace ptx
}  // namespace hipbuild
