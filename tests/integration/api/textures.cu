// Reads through texture and surface objects. test_textures.py has the expected values.
#include <cuda_fp16.h>

#include <cstdio>
#include <vector>

constexpr int kWidth = 8, kHeight = 4, kDepth = 2, kSamples = 12;
float* results;

// Points inside, on the edges of and outside the texture, all on 1/8 of a texel.
__device__ float3 point(bool normalized) {
  const int i = threadIdx.x;
  const float3 at = {i * 1.375f - 3.25f, (i * 5 % kSamples) * 0.625f - 1.125f, i * 0.25f - 0.375f};
  return normalized ? float3{at.x / kWidth, at.y / kHeight, at.z / kDepth} : at;
}

enum Read { k1D, k2D, k3D, kLayers, kGather, kFetch, kPairs, kSecond };

__global__ void sample(cudaTextureObject_t texture, Read read, bool normalized, float* out) {
  const float3 at = point(normalized);
  float& result = out[threadIdx.x];
  if (read == k1D) result = tex1D<float>(texture, at.x);
  if (read == k2D) result = tex2D<float>(texture, at.x, at.y);
  if (read == k3D) result = tex3D<float>(texture, at.x, at.y, at.z);
  if (read == kLayers) result = tex2DLayered<float>(texture, at.x, at.y, threadIdx.x % kDepth);
  if (read == kFetch) result = tex1Dfetch<float>(texture, 7 * threadIdx.x);
  if (read == kGather) {
    const float4 four = tex2Dgather<float4>(texture, at.x, at.y, 0);
    result = four.x + 2 * four.y + 4 * four.z + 8 * four.w;
  }
  if (read == kSecond) {
    short4 four;
    tex2Dgather(&four, texture, at.x, at.y, 1);
    result = four.x + 2 * four.y + 4 * four.z + 8 * four.w;
  }
  if (read == kPairs) {
    const short2 pair = tex2D<short2>(texture, at.x, at.y);
    result = 100 * pair.x + pair.y;
  }
}

__global__ void negate(cudaSurfaceObject_t surface) {
  float value;
  surf2Dread(&value, surface, threadIdx.x * sizeof value, threadIdx.y);
  surf2Dwrite(-value, surface, threadIdx.x * sizeof value, threadIdx.y);
}

template <class T>
std::vector<T> texels(int channels = 1) {
  std::vector<T> values(kWidth * kHeight * kDepth * channels);
  for (size_t i = 0; i < values.size(); ++i) values[i] = T(float(i * 37 % 101));
  return values;
}

template <class T>
cudaResourceDesc array_of(const std::vector<T>& values, cudaChannelFormatDesc format,
                          cudaExtent extent, unsigned flags = 0) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags);
  cudaMemcpy3DParms copy = {};
  const size_t row = kWidth * (format.x + format.y) / 8;
  copy.srcPtr = make_cudaPitchedPtr(const_cast<T*>(values.data()), row, kWidth, kHeight);
  copy.dstArray = resource.res.array.array;
  copy.extent = {extent.width, extent.height ? extent.height : 1, extent.depth ? extent.depth : 1};
  copy.kind = cudaMemcpyHostToDevice;
  cudaMemcpy3D(&copy);
  return resource;
}

void show(const char* name, const cudaResourceDesc& resource, Read read, bool linear = false,
          cudaTextureAddressMode edge = cudaAddressModeClamp, bool normalized = false,
          cudaTextureReadMode mode = cudaReadModeElementType) {
  cudaTextureDesc how = {};
  how.addressMode[0] = how.addressMode[1] = how.addressMode[2] = edge;
  how.filterMode = linear ? cudaFilterModeLinear : cudaFilterModePoint;
  how.normalizedCoords = normalized;
  how.readMode = mode;
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &how, nullptr);
  sample<<<1, kSamples>>>(texture, read, normalized, results);
  cudaDeviceSynchronize();
  printf("%s, linear %d, edge %d, %s:", name, linear, edge, cudaGetErrorName(cudaGetLastError()));
  for (int i = 0; i < kSamples; ++i) printf(" %.4f", results[i]);
  puts("");
  cudaDestroyTextureObject(texture);
}

int main() {
  cudaMallocManaged(&results, kSamples * sizeof(float));
  const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
  const std::vector<float> values = texels<float>();
  const cudaExtent flat = {kWidth, kHeight, 0}, box = {kWidth, kHeight, kDepth};
  const auto plane = array_of(values, floats, flat, cudaArraySurfaceLoadStore);
  for (bool linear : {false, true}) {
    show("1D", array_of(values, floats, {kWidth, 0, 0}), k1D, linear);
    show("2D", plane, k2D, linear);
    for (int edge = 0; edge < 4; ++edge) {
      show("2D from 0 to 1", plane, k2D, linear, cudaTextureAddressMode(edge), true);
    }
    for (bool normalized : {false, true}) {
      show("gather", array_of(values, floats, flat, cudaArrayTextureGather), kGather, linear,
           cudaAddressModeClamp, normalized);
    }
    show("3D", array_of(values, floats, box), k3D, linear);
    show("layers", array_of(values, floats, box, cudaArrayLayered), kLayers, linear);
  }
  show("halves", array_of(texels<__half>(), cudaCreateChannelDescHalf(), flat), k2D);
  const auto pairs =
      array_of(texels<short>(2), cudaCreateChannelDesc<short2>(), flat, cudaArrayTextureGather);
  show("pairs", pairs, kPairs);
  show("gather of the second channel", pairs, kSecond);
  show("bytes as fractions",
       array_of(texels<unsigned char>(), cudaCreateChannelDesc<uchar1>(), flat), k2D, false,
       cudaAddressModeClamp, false, cudaReadModeNormalizedFloat);

  cudaResourceDesc line = {}, rows = {};
  line.resType = cudaResourceTypeLinear;
  line.res.linear = {nullptr, floats, values.size() * sizeof(float)};
  cudaMalloc(&line.res.linear.devPtr, line.res.linear.sizeInBytes);
  cudaMemcpy(line.res.linear.devPtr, values.data(), line.res.linear.sizeInBytes, cudaMemcpyDefault);
  show("linear memory", line, kFetch);
  rows.resType = cudaResourceTypePitch2D;
  auto& pitched = rows.res.pitch2D = {nullptr, floats, kWidth, kHeight, 0};
  cudaMallocPitch(&pitched.devPtr, &pitched.pitchInBytes, kWidth * sizeof(float), kHeight);
  cudaMemcpy2DFromArray(pitched.devPtr, pitched.pitchInBytes, plane.res.array.array, 0, 0,
                        kWidth * sizeof(float), kHeight, cudaMemcpyDeviceToDevice);
  show("pitched memory", rows, k2D, true);

  cudaSurfaceObject_t surface = 0;
  cudaCreateSurfaceObject(&surface, &plane);
  negate<<<1, dim3(kWidth, kHeight)>>>(surface);
  show("written as a surface", plane, k2D);
}
