// The types and modifiers of PTX instructions.
#pragma once

#include <cuda_runtime.h>

#include <type_traits>

#define HIPBUILD_PTX HIPBUILD_DEVICE_INLINE

namespace hipbuild {
namespace ptx {

// clang-format off
enum Modifier {
  kRn, kRz, kRm, kRp, kRna, kRni, kRzi, kRmi, kRpi, kApprox,
  kFtz, kSat, kSatfinite, kRelu, kXorsign, kAbs,
  kHi, kLo, kWide, kCc, kPo, kShr7, kShr15,
  kL, kR, kClamp, kWrap, kShiftamt, kF4e, kB4e, kRc8, kEcl, kEcr, kRc16,
  kEq, kNe, kLt, kLe, kGt, kGe, kLs, kHs, kEqu, kNeu, kLtu, kLeu, kGtu, kGeu, kNum, kNan,
  kFinite, kInfinite, kNumber, kNotanumber, kNormal, kSubnormal,
  kAnd, kOr, kXor, kAdd, kMin, kMax, kInc, kDec, kExch, kCas,
  kUp, kDown, kBfly, kIdx, kAll, kAny, kBallot,
  kGlobal, kShared, kLocal, kConst, kCg, kCv, kWt, kVolatile, kMmio,
  kRelaxed, kAcquire, kRelease, kAcqRel, kSc, kCta, kGpu, kGl, kSys, kNoinc,
  kV2, kV4, kX1, kX2, kX4, kTrans,
};
// clang-format on

// Whether any of `wanted` is among the modifiers `M`.
template <Modifier... M, class... More>
__host__ __device__ constexpr bool has(Modifier wanted, More... more) {
  return ((M == wanted) || ...) || (has<M...>(more) || ...);
}

template <Modifier... M>
__host__ __device__ constexpr int vector_length() {
  return has<M...>(kV4, kX4) ? 4 : has<M...>(kV2, kX2) ? 2 : 1;
}

// A vector operand, `{a, b}`.
template <class T, int N>
struct Pack {
  T at[N];
};

// A destination with a predicate, `d|p`.
template <class T>
struct Flagged {
  T value;
  bool flag;
};

template <int Bytes>
using Word = typename std::conditional<
    Bytes == 1, unsigned char,
    typename std::conditional<
        Bytes == 2, unsigned short,
        typename std::conditional<Bytes == 4, unsigned, unsigned long long>::type>::type>::type;

template <class T>
using Unsigned = Word<sizeof(T)>;

// A floating-point format that C++ lacks, in the top bits of `Bits`.
template <class Bits, int Exponent, int Mantissa>
struct Encoded {
  static constexpr int exponent_bits = Exponent;
  static constexpr int mantissa_bits = Mantissa;
  static constexpr int padding_bits = 8 * sizeof(Bits) - 1 - Exponent - Mantissa;
  Bits bits;
};

using Bfloat16 = Encoded<unsigned short, 8, 7>;
using Tensor32 = Encoded<unsigned, 8, 10>;
using Float8e4m3 = Encoded<unsigned char, 4, 3>;
using Float8e5m2 = Encoded<unsigned char, 5, 2>;
using Bfloat16x2 = Pack<Bfloat16, 2>;
using Float8e4m3x2 = Pack<Float8e4m3, 2>;
using Float8e5m2x2 = Pack<Float8e5m2, 2>;
typedef _Float16 Float16x2 __attribute__((ext_vector_type(2)));

// The width and range of an integer, which may be narrower than a byte.
template <int Width, bool Signed>
struct Field {
  static constexpr int width = Width;
  static constexpr bool is_signed = Signed;
  static constexpr unsigned long long highest = ~0ull >> (64 - Width + Signed);
  static constexpr long long lowest = Signed ? ~highest : 0;
};

using Signed4 = Field<4, true>;
using Unsigned4 = Field<4, false>;
using Signed2 = Field<2, true>;
using Unsigned2 = Field<2, false>;
using Unsigned1 = Field<1, false>;

template <class T>
using FieldOf = typename std::conditional<std::is_class<T>::value, T,
                                          Field<8 * sizeof(T), std::is_signed<T>::value>>::type;

// The `width` bits of `word` from bit `start` on. `width` is less than 64.
HIPBUILD_PTX long long extract(unsigned long long word, int start, int width, bool is_signed) {
  const unsigned long long top = word << (64 - start - width);
  return is_signed ? static_cast<long long>(top) >> (64 - width) : top >> (64 - width);
}

// The nearest value that fits `width` bits, which is less than 64.
template <class T>
HIPBUILD_PTX T saturate(T value, int width, bool is_signed) {
  const T highest = (1ll << (width - is_signed)) - 1, lowest = is_signed ? ~highest : 0;
  return value < lowest ? lowest : value > highest ? highest : value;
}

template <class T>
HIPBUILD_PTX Unsigned<T> to_bits(T value) {
  return __builtin_bit_cast(Unsigned<T>, value);
}

template <class T>
HIPBUILD_PTX T from_bits(unsigned long long bits) {
  return __builtin_bit_cast(T, static_cast<Unsigned<T>>(bits));
}

}  // namespace ptx
}  // namespace hipbuild
