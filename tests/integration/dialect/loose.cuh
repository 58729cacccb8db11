// Declarations whose definitions, in loose.cu, name other execution spaces.
#pragma once

#define BOTH __host__ __device__

struct float4;

template <class T>
struct Box {
  T value = 7;
  BOTH Box(T start);
  BOTH ~Box();
  __device__ T thread() const;
  BOTH T operator()(T add) const;
  T twice() const;
};

template <class T>
__global__ void store(T* to, T value) {
  *to = value;
}

template <class T>
__device__ T same(T value) {
  return value;
}

template <class T>
BOTH T size_of() {
  return sizeof(T);
}
