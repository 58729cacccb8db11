// The parts of cuRAND that need more than a new name.
#pragma once

static inline hiprandStatus_t curandGetVersion(int* version) {
  if (!version) return HIPRAND_STATUS_OUT_OF_RANGE;
  *version = CURAND_VERSION;
  return HIPRAND_STATUS_SUCCESS;
}

static inline hiprandStatus_t curandGetProperty(hipLibraryPropertyType part, int* value) {
  return hipbuild_version_part(part, value, CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH)
             ? HIPRAND_STATUS_SUCCESS
             : HIPRAND_STATUS_OUT_OF_RANGE;
}

#ifdef HIPBUILD_USE_HIPRAND
static inline hiprandStatus_t curandCreateGenerator(hiprandGenerator_t* generator,
                                                    curandRngType_t type) {
  return hiprandCreateGenerator(generator, hipbuild_to_rocm_curandRngType(type));
}

static inline hiprandStatus_t curandCreateGeneratorHost(hiprandGenerator_t* generator,
                                                        curandRngType_t type) {
  return hiprandCreateGeneratorHost(generator, hipbuild_to_rocm_curandRngType(type));
}
#else
#include <hipbuild/api/curand_generator.h>
#endif
