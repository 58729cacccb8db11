// One, two and four 8-bit floats in HIPBUILD_FORMAT, named HIPBUILD_T, HIPBUILD_T2 and HIPBUILD_T4.
// Their constructors saturate. Part of cuda_fp8.h.

#if !defined(__CUDA_NO_FP8_CONVERSIONS__) && !defined(__CUDA_NO_FP8_CONVERSION_OPERATORS__)
#define HIPBUILD_OPERATORS
#endif

struct HIPBUILD_T {
  __nv_fp8_storage_t __x;

  HIPBUILD_T() = default;

#ifndef __CUDA_NO_FP8_CONVERSIONS__
  HIPBUILD_INLINE explicit HIPBUILD_T(float x)
      : __x(__nv_cvt_float_to_fp8(x, __NV_SATFINITE, HIPBUILD_FORMAT)) {}
  HIPBUILD_INLINE explicit HIPBUILD_T(double x)
      : __x(__nv_cvt_double_to_fp8(x, __NV_SATFINITE, HIPBUILD_FORMAT)) {}
  HIPBUILD_INLINE explicit HIPBUILD_T(__half x) : HIPBUILD_T(float(x)) {}
  HIPBUILD_INLINE explicit HIPBUILD_T(__nv_bfloat16 x) : HIPBUILD_T(float(x)) {}

  template <class Integer, hipbuild::If<std::is_integral<Integer>::value> = 0>
  HIPBUILD_INLINE explicit HIPBUILD_T(Integer x) : HIPBUILD_T(float(x)) {}
#endif

#ifdef HIPBUILD_OPERATORS
  HIPBUILD_INLINE explicit operator __half() const {
    return __nv_cvt_fp8_to_halfraw(__x, HIPBUILD_FORMAT);
  }
  HIPBUILD_INLINE explicit operator float() const { return float(operator __half()); }
  HIPBUILD_INLINE explicit operator double() const { return operator float(); }
  HIPBUILD_INLINE explicit operator __nv_bfloat16() const {
    return __nv_bfloat16(operator float());
  }

  template <class Integer, hipbuild::If<std::is_integral<Integer>::value> = 0>
  HIPBUILD_INLINE explicit operator Integer() const {
    return hipbuild::value_as<Integer>(operator float());
  }
#endif
};

struct HIPBUILD_T2 {
  __nv_fp8x2_storage_t __x;

  HIPBUILD_T2() = default;

#ifndef __CUDA_NO_FP8_CONVERSIONS__
  HIPBUILD_INLINE explicit HIPBUILD_T2(float2 v)
      : __x(__nv_cvt_float2_to_fp8x2(v, __NV_SATFINITE, HIPBUILD_FORMAT)) {}
  HIPBUILD_INLINE explicit HIPBUILD_T2(double2 v)
      : __x(__nv_cvt_double2_to_fp8x2(v, __NV_SATFINITE, HIPBUILD_FORMAT)) {}
  HIPBUILD_INLINE explicit HIPBUILD_T2(__half2 v) : HIPBUILD_T2(__half22float2(v)) {}
  HIPBUILD_INLINE explicit HIPBUILD_T2(__nv_bfloat162 v) : HIPBUILD_T2(__bfloat1622float2(v)) {}
#endif

#ifdef HIPBUILD_OPERATORS
  HIPBUILD_INLINE explicit operator __half2() const {
    return __nv_cvt_fp8x2_to_halfraw2(__x, HIPBUILD_FORMAT);
  }
  HIPBUILD_INLINE explicit operator float2() const { return __half22float2(operator __half2()); }
#endif
};

struct HIPBUILD_T4 {
  __nv_fp8x4_storage_t __x;

  HIPBUILD_T4() = default;

#ifndef __CUDA_NO_FP8_CONVERSIONS__
  HIPBUILD_INLINE explicit HIPBUILD_T4(float4 v) { __pack(float2{v.x, v.y}, float2{v.z, v.w}); }
  HIPBUILD_INLINE explicit HIPBUILD_T4(double4 v) { __pack(double2{v.x, v.y}, double2{v.z, v.w}); }
  HIPBUILD_INLINE explicit HIPBUILD_T4(__half2 low, __half2 high) { __pack(low, high); }
  HIPBUILD_INLINE explicit HIPBUILD_T4(__nv_bfloat162 low, __nv_bfloat162 high) {
    __pack(low, high);
  }
#endif

#ifdef HIPBUILD_OPERATORS
  HIPBUILD_INLINE explicit operator float4() const {
    const float2 low = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x, HIPBUILD_FORMAT));
    const float2 high = __half22float2(__nv_cvt_fp8x2_to_halfraw2(__x >> 16, HIPBUILD_FORMAT));
    return {low.x, low.y, high.x, high.y};
  }
#endif

 private:
  template <class Pair>
  HIPBUILD_INLINE void __pack(Pair low, Pair high) {
    __x = HIPBUILD_T2(low).__x | unsigned{HIPBUILD_T2(high).__x} << 16;
  }
};

#undef HIPBUILD_OPERATORS
#undef HIPBUILD_FORMAT
#undef HIPBUILD_T
#undef HIPBUILD_T2
#undef HIPBUILD_T4
