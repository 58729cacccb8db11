// One, two and four floats of at most 8 bits in HIPBUILD_FORMAT, one of small_formats.h. They are
// named HIPBUILD_T, HIPBUILD_T2 and HIPBUILD_T4. The header that includes this says which
// conversions they lack, with HIPBUILD_NO_CONSTRUCTORS and HIPBUILD_NO_OPERATORS.

struct HIPBUILD_T {
  unsigned char __x;

  HIPBUILD_T() = default;

#ifndef HIPBUILD_NO_CONSTRUCTORS
  HIPBUILD_INLINE explicit HIPBUILD_T(float x) : __x(HIPBUILD_FORMAT::encode(x)) {}
  HIPBUILD_INLINE explicit HIPBUILD_T(double x) : __x(HIPBUILD_FORMAT::encode(x)) {}
  HIPBUILD_INLINE explicit HIPBUILD_T(__half x) : HIPBUILD_T(float(x)) {}
  HIPBUILD_INLINE explicit HIPBUILD_T(__nv_bfloat16 x) : HIPBUILD_T(float(x)) {}

  template <class Integer, hipbuild::If<std::is_integral<Integer>::value> = 0>
  HIPBUILD_INLINE explicit HIPBUILD_T(Integer x) : HIPBUILD_T(hipbuild::sticky_float(x)) {}
#endif

#ifndef HIPBUILD_NO_OPERATORS
  HIPBUILD_INLINE explicit operator __half() const { return HIPBUILD_FORMAT::to_half(__x); }
  HIPBUILD_INLINE explicit operator float() const { return HIPBUILD_FORMAT::to_float(__x); }
  HIPBUILD_INLINE explicit operator double() const { return HIPBUILD_FORMAT::to_double(__x); }
  HIPBUILD_INLINE explicit operator __nv_bfloat16() const {
    return __float2bfloat16_rz(operator float());
  }

  template <class Integer, hipbuild::If<std::is_integral<Integer>::value> = 0>
  HIPBUILD_INLINE explicit operator Integer() const {
    return hipbuild::value_as<Integer>(operator float());
  }
#endif
};

struct HIPBUILD_T2 {
  hipbuild::Packed<HIPBUILD_FORMAT, 2> __x;

  HIPBUILD_T2() = default;

#ifndef HIPBUILD_NO_CONSTRUCTORS
  HIPBUILD_INLINE explicit HIPBUILD_T2(float2 v) : __x(hipbuild::pack<HIPBUILD_FORMAT>(v)) {}
  HIPBUILD_INLINE explicit HIPBUILD_T2(double2 v) : __x(hipbuild::pack<HIPBUILD_FORMAT>(v)) {}
  HIPBUILD_INLINE explicit HIPBUILD_T2(__half2 v) : HIPBUILD_T2(__half22float2(v)) {}
  HIPBUILD_INLINE explicit HIPBUILD_T2(__nv_bfloat162 v) : HIPBUILD_T2(__bfloat1622float2(v)) {}
#endif

#ifndef HIPBUILD_NO_OPERATORS
  HIPBUILD_INLINE explicit operator __half2() const {
    return {HIPBUILD_FORMAT::to_half(__x),
            HIPBUILD_FORMAT::to_half(__x >> HIPBUILD_FORMAT::stride)};
  }
  HIPBUILD_INLINE explicit operator float2() const {
    return {HIPBUILD_FORMAT::to_float(__x),
            HIPBUILD_FORMAT::to_float(__x >> HIPBUILD_FORMAT::stride)};
  }
  HIPBUILD_INLINE explicit operator __nv_bfloat162() const {
    const float2 v = operator float2();
    return {__float2bfloat16_rz(v.x), __float2bfloat16_rz(v.y)};
  }
#endif
};

struct HIPBUILD_T4 {
  hipbuild::Packed<HIPBUILD_FORMAT, 4> __x;

  HIPBUILD_T4() = default;

#ifndef HIPBUILD_NO_CONSTRUCTORS
  HIPBUILD_INLINE explicit HIPBUILD_T4(float4 v) { __pack(float2{v.x, v.y}, float2{v.z, v.w}); }
  HIPBUILD_INLINE explicit HIPBUILD_T4(double4 v) { __pack(double2{v.x, v.y}, double2{v.z, v.w}); }
  HIPBUILD_INLINE explicit HIPBUILD_T4(__half2 low, __half2 high) { __pack(low, high); }
  HIPBUILD_INLINE explicit HIPBUILD_T4(__nv_bfloat162 low, __nv_bfloat162 high) {
    __pack(low, high);
  }
#endif

#ifndef HIPBUILD_NO_OPERATORS
  HIPBUILD_INLINE explicit operator float4() const { return {__at(0), __at(1), __at(2), __at(3)}; }
#endif

 private:
  template <class Pair>
  HIPBUILD_INLINE void __pack(Pair low, Pair high) {
    __x = HIPBUILD_T2(low).__x | unsigned{HIPBUILD_T2(high).__x} << 2 * HIPBUILD_FORMAT::stride;
  }
  HIPBUILD_INLINE float __at(int index) const {
    return HIPBUILD_FORMAT::to_float(__x >> index * HIPBUILD_FORMAT::stride);
  }
};

#undef HIPBUILD_FORMAT
#undef HIPBUILD_T
#undef HIPBUILD_T2
#undef HIPBUILD_T4
