// tex2Dgather. For a texture object, ROCm's numbers the channels from 1, with w as 0, and its form
// that writes through a pointer reads a cubemap. Without linear filtering, it also rounds the
// coordinates down first, and so may take the wrong four texels.
#pragma once

namespace hipbuild {

// A point among the same four texels that stays among them when it is rounded down. The fields of
// the descriptors are those that ROCm's device library reads.
__device__ inline float gather_point(hipTextureObject_t texture, int axis, float coordinate) {
  const unsigned* image = reinterpret_cast<const unsigned*>(texture);
  const bool counts_texels = image[HIP_SAMPLER_OBJECT_OFFSET_DWORD] >> 15 & 1;
  const float size = counts_texels ? 1 : axis == 0 ? image[10] : (image[2] >> 14 & 0x3fff) + 1;
  return (__builtin_floorf(coordinate * size - 0.5f) + 1.25f) / size;
}

}  // namespace hipbuild

template <class T>
__device__ T tex2Dgather(hipTextureObject_t texture, float x, float y, int channel = 0) {
  return __hip_tex2Dgather<T>(texture, hipbuild::gather_point(texture, 0, x),
                              hipbuild::gather_point(texture, 1, y), (channel + 1) % 4);
}

template <class T>
__device__ void tex2Dgather(T* result, hipTextureObject_t texture, float x, float y,
                            int channel = 0) {
  *result = tex2Dgather<T>(texture, x, y, channel);
}

template <class T, hipTextureReadMode kMode>
__device__ auto tex2Dgather(texture<T, hipTextureType2D, kMode> reference, float x, float y,
                            int channel = 0) -> decltype(__hip_tex2Dgather(reference, x, y)) {
  return __hip_tex2Dgather(reference, hipbuild::gather_point(reference.textureObject, 0, x),
                           hipbuild::gather_point(reference.textureObject, 1, y), channel);
}
