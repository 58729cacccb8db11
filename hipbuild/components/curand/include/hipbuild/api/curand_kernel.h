// cuRAND's device API. hipRAND seeds and scales otherwise, so none of this is its.
#pragma once

#include <hipbuild/api/curand_engines.h>

// The bare Philox function, which projects use to draw numbers without keeping a state.
HIPBUILD_RANDOM uint4 curand_Philox4x32_10(uint4 counter, uint2 key) {
  uint32_t words[] = {counter.x, counter.y, counter.z, counter.w};
  hipbuild_philox(words, key.x, key.y);
  return make_uint4(words[0], words[1], words[2], words[3]);
}

#ifndef HIPBUILD_USE_HIPRAND
#include <hipbuild/api/curand_mixed.h>
#endif
