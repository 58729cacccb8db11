// CUB's wrappers of PTX's bit instructions. hipCUB's take a width of 32 for none, and PRMT's
// selectors without their sign flags.
#pragma once

#include <hipbuild/cub/wave_wide.h>

BEGIN_HIPCUB_NAMESPACE

template <class Bits>
HIPBUILD_DEVICE_INLINE unsigned BFE(Bits source, unsigned start, unsigned count) {
  const unsigned shifted = start < 8 * sizeof(Bits) ? source >> start : 0;
  return count < 32 ? shifted & ~(~0u << count) : shifted;
}

HIPBUILD_DEVICE_INLINE void BFI(unsigned& result, unsigned base, unsigned field, unsigned start,
                                unsigned count) {
  const unsigned mask = start < 32 ? BFE(~0u, 0, count) << start : 0;
  result = (base & ~mask) | (field << start % 32 & mask);
}

HIPBUILD_DEVICE_INLINE int PRMT(unsigned low, unsigned high, unsigned selector) {
  unsigned result = ::__byte_perm(low, high, selector);
  for (int byte = 0; byte < 4; ++byte) {
    if (selector >> 4 * byte & 8) BFI(result, result, -BFE(result, 8 * byte + 7, 1), 8 * byte, 8);
  }
  return result;
}

END_HIPCUB_NAMESPACE
