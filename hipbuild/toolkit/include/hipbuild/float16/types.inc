// The scalar and the pair. Part of api.inc.

struct alignas(2) HIPBUILD_T {
 protected:
  unsigned short __x;

 public:
  HIPBUILD_T() = default;

  HIPBUILD_INLINE constexpr HIPBUILD_T(const HIPBUILD_RAW& raw) : __x(raw.x) {}
  HIPBUILD_INLINE operator HIPBUILD_RAW() const { return {__x}; }
  HIPBUILD_INLINE operator HIPBUILD_RAW() const volatile { return {__x}; }

  HIPBUILD_INLINE HIPBUILD_T& operator=(const HIPBUILD_RAW& raw) { return *this = HIPBUILD_T(raw); }

  HIPBUILD_INLINE volatile HIPBUILD_T& operator=(const HIPBUILD_RAW& raw) volatile {
    __x = raw.x;
    return *this;
  }

  template <class Number, hipbuild::IfNumber<Number> = 0>
  HIPBUILD_INLINE HIPBUILD_EXPLICIT HIPBUILD_T(Number x)
      : __x(hipbuild::bits_of<HIPBUILD_FORMAT>(x)) {}

  template <class Number, hipbuild::IfNumber<Number> = 0>
  HIPBUILD_INLINE HIPBUILD_T& operator=(Number x) {
    return *this = HIPBUILD_T(x);
  }

  template <class Number, hipbuild::IfNumber<Number> = 0>
  HIPBUILD_INLINE volatile HIPBUILD_T& operator=(Number x) volatile {
    __x = HIPBUILD_T(x).__x;
    return *this;
  }

  // For classes that convert to float. One that also converts to this type takes that way.
  HIPBUILD_FUNCTION HIPBUILD_EXPLICIT HIPBUILD_T(float x) : __x(HIPBUILD_FORMAT::from_float(x)) {}
  HIPBUILD_FUNCTION HIPBUILD_T& operator=(float x) { return *this = HIPBUILD_T(x); }

  HIPBUILD_INLINE HIPBUILD_EXPLICIT_FLOAT operator float() const {
    return HIPBUILD_FORMAT::to_float(__x);
  }

  template <class Number, hipbuild::IfIntegerOrFloat16<Number> = 0>
  HIPBUILD_INLINE HIPBUILD_EXPLICIT operator Number() const {
    return hipbuild::value_as<Number>(HIPBUILD_FORMAT::to_float(__x));
  }
};

struct alignas(4) HIPBUILD_T2 {
  HIPBUILD_T x, y;

  HIPBUILD_T2() = default;

  HIPBUILD_INLINE constexpr HIPBUILD_T2(const HIPBUILD_T& low, const HIPBUILD_T& high)
      : x(low), y(high) {}
  HIPBUILD_INLINE HIPBUILD_T2(const HIPBUILD_RAW2& raw) {
    *this = hipbuild::bit_cast<HIPBUILD_T2>(raw);
  }
  HIPBUILD_INLINE operator HIPBUILD_RAW2() const {
    return hipbuild::bit_cast<HIPBUILD_RAW2>(*this);
  }

#ifdef HIPBUILD_NATIVE2
  // For code written for HIP. As templates they keep a scalar from spreading into a vector.
  template <class Native, hipbuild::IfSame<Native, HIPBUILD_NATIVE2> = 0>
  HIPBUILD_INLINE HIPBUILD_T2(Native native) {
    __put(native);
  }

  template <class Native, hipbuild::IfSame<Native, HIPBUILD_NATIVE2> = 0>
  HIPBUILD_INLINE operator Native() const {
    return __get();
  }

  template <class Wide, hipbuild::IfSame<Wide, float2> = 0>
  HIPBUILD_INLINE operator Wide() const {
    return {float(x), float(y)};
  }

  HIPBUILD_INLINE HIPBUILD_NATIVE2 __get() const {
    return hipbuild::bit_cast<HIPBUILD_NATIVE2>(*this);
  }
  HIPBUILD_INLINE void __put(HIPBUILD_NATIVE2 native) {
    *this = hipbuild::bit_cast<HIPBUILD_T2>(native);
  }
  __declspec(property(get = __get, put = __put)) HIPBUILD_NATIVE2 data;
#endif
};

namespace hipbuild {

HIPBUILD_INLINE HIPBUILD_FORMAT::Wide widen(HIPBUILD_T x) {
  return HIPBUILD_FORMAT::widen(bit_cast<unsigned short>(x));
}
HIPBUILD_INLINE HIPBUILD_FORMAT::Wide2 widen(HIPBUILD_T2 x) {
  return HIPBUILD_FORMAT::widen2(bit_cast<unsigned>(x));
}

template <class T, IfSame<T, HIPBUILD_T> = 0>
HIPBUILD_INLINE HIPBUILD_T narrow(HIPBUILD_FORMAT::Wide x) {
  return bit_cast<T>(HIPBUILD_FORMAT::narrow(x));
}

template <class T, IfSame<T, HIPBUILD_T2> = 0>
HIPBUILD_INLINE HIPBUILD_T2 narrow(HIPBUILD_FORMAT::Wide2 x) {
  return bit_cast<T>(HIPBUILD_FORMAT::narrow2(x));
}

}  // namespace hipbuild
