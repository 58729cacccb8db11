// Complex arithmetic on the types that ROCm's libraries take.
//
// HIP's own functions overflow in division and magnitude where CUDA's do not.
#pragma once

#define HIPBUILD_COMPLEX static inline __host__ __device__

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

HIPBUILD_COMPLEX cuFloatComplex make_cuFloatComplex(float real, float imaginary) {
  cuFloatComplex z;
  z.x = real, z.y = imaginary;
  return z;
}

HIPBUILD_COMPLEX float cuCrealf(cuFloatComplex z) { return z.x; }
HIPBUILD_COMPLEX float cuCimagf(cuFloatComplex z) { return z.y; }
HIPBUILD_COMPLEX float cuCabsf(cuFloatComplex z) { return hypotf(z.x, z.y); }

HIPBUILD_COMPLEX cuFloatComplex cuConjf(cuFloatComplex z) { return make_cuFloatComplex(z.x, -z.y); }

HIPBUILD_COMPLEX cuFloatComplex cuCaddf(cuFloatComplex a, cuFloatComplex b) {
  return make_cuFloatComplex(a.x + b.x, a.y + b.y);
}

HIPBUILD_COMPLEX cuFloatComplex cuCsubf(cuFloatComplex a, cuFloatComplex b) {
  return make_cuFloatComplex(a.x - b.x, a.y - b.y);
}

HIPBUILD_COMPLEX cuFloatComplex cuCmulf(cuFloatComplex a, cuFloatComplex b) {
  return make_cuFloatComplex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

HIPBUILD_COMPLEX cuFloatComplex cuCfmaf(cuFloatComplex a, cuFloatComplex b, cuFloatComplex c) {
  return make_cuFloatComplex(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);
}

HIPBUILD_COMPLEX cuFloatComplex cuCdivf(cuFloatComplex a, cuFloatComplex b) {
  const float scale = 1 / (fabsf(b.x) + fabsf(b.y));
  a.x *= scale, a.y *= scale, b.x *= scale, b.y *= scale;
  const float inverse = 1 / (b.x * b.x + b.y * b.y);
  return make_cuFloatComplex((a.x * b.x + a.y * b.y) * inverse, (a.y * b.x - a.x * b.y) * inverse);
}

HIPBUILD_COMPLEX cuDoubleComplex make_cuDoubleComplex(double real, double imaginary) {
  cuDoubleComplex z;
  z.x = real, z.y = imaginary;
  return z;
}

HIPBUILD_COMPLEX double cuCreal(cuDoubleComplex z) { return z.x; }
HIPBUILD_COMPLEX double cuCimag(cuDoubleComplex z) { return z.y; }
HIPBUILD_COMPLEX double cuCabs(cuDoubleComplex z) { return hypot(z.x, z.y); }

HIPBUILD_COMPLEX cuDoubleComplex cuConj(cuDoubleComplex z) {
  return make_cuDoubleComplex(z.x, -z.y);
}

HIPBUILD_COMPLEX cuDoubleComplex cuCadd(cuDoubleComplex a, cuDoubleComplex b) {
  return make_cuDoubleComplex(a.x + b.x, a.y + b.y);
}

HIPBUILD_COMPLEX cuDoubleComplex cuCsub(cuDoubleComplex a, cuDoubleComplex b) {
  return make_cuDoubleComplex(a.x - b.x, a.y - b.y);
}

HIPBUILD_COMPLEX cuDoubleComplex cuCmul(cuDoubleComplex a, cuDoubleComplex b) {
  return make_cuDoubleComplex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

HIPBUILD_COMPLEX cuDoubleComplex cuCfma(cuDoubleComplex a, cuDoubleComplex b, cuDoubleComplex c) {
  return make_cuDoubleComplex(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);
}

HIPBUILD_COMPLEX cuDoubleComplex cuCdiv(cuDoubleComplex a, cuDoubleComplex b) {
  const double scale = 1 / (fabs(b.x) + fabs(b.y));
  a.x *= scale, a.y *= scale, b.x *= scale, b.y *= scale;
  const double inverse = 1 / (b.x * b.x + b.y * b.y);
  return make_cuDoubleComplex((a.x * b.x + a.y * b.y) * inverse, (a.y * b.x - a.x * b.y) * inverse);
}

HIPBUILD_COMPLEX cuComplex make_cuComplex(float real, float imaginary) {
  return make_cuFloatComplex(real, imaginary);
}

HIPBUILD_COMPLEX cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) {
  return make_cuDoubleComplex(z.x, z.y);
}

HIPBUILD_COMPLEX cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
  return make_cuFloatComplex((float)z.x, (float)z.y);
}

#undef HIPBUILD_COMPLEX
