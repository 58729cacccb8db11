// The OCP 8-bit formats that NVIDIA uses. The instructions of gfx942 are for other formats.
#pragma once

#include <hipbuild/capabilities.h>
#include <hipbuild/float16/formats.h>

namespace hipbuild {

// E4M3 has no infinity, and overflows to NaN.
template <class Float>
HIPBUILD_INLINE unsigned char encode_fp8(Float x, bool saturate, bool e5m2) {
  const Parts<Float> parts(x);
  if (parts.is_nan()) return 0x7f;
  const unsigned limit = (e5m2 ? 0x7b : 0x7e) + !saturate;
  const unsigned magnitude = e5m2 ? parts.template rounded<15, 2>(Rounding::rn)
                                  : parts.template rounded<7, 3>(Rounding::rn);
  return parts.negative << 7 | (magnitude < limit ? magnitude : limit);
}

#if HIPBUILD_GPU_HAS_OCP_FP8
HIPBUILD_DEVICE_INLINE unsigned char encode_fp8(float x, bool saturate, bool e5m2) {
  if (!saturate || x != x) return encode_fp8<float>(x, saturate, e5m2);
  return e5m2 ? __builtin_amdgcn_cvt_pk_bf8_f32(__builtin_amdgcn_fmed3f(x, -57344, 57344), 0, 0,
                                                false)
              : __builtin_amdgcn_cvt_pk_fp8_f32(__builtin_amdgcn_fmed3f(x, -448, 448), 0, 0, false);
}
#endif

// Returns the bits of a half, which holds every value of both formats.
HIPBUILD_INLINE unsigned short decode_fp8(unsigned char byte, bool e5m2) {
  const unsigned magnitude = byte & 0x7f;
  if (magnitude > (e5m2 ? 0x7cu : 0x7eu)) return 0x7fff;
  if (e5m2) return byte << 8;
  // The biases differ by eight, and a product also normalises the subnormals.
  return Half::narrow(Half::widen((byte & 0x80) << 8 | magnitude << 7) * Half::Wide(256));
}

}  // namespace hipbuild
