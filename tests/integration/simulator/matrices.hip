// 16 x 16 x 16 products by one matrix instruction each, with the operands placed as AMD's manuals
// say. Prints how many elements of each are wrong. With an argument, the kernel takes the rows of
// its result to lie as they do on the other family of GPUs.
#include <hip/hip_runtime.h>

#include <cstdio>

constexpr int kSide = 16;

template <class T, int kCount>
using Vector = T __attribute__((ext_vector_type(kCount)));

// A has its rows, and B its columns, side by side in memory.
template <class Operand, class T>
__device__ Operand operand(const T* matrix, int first_term) {
  Operand terms;
  __builtin_memcpy(&terms, matrix + threadIdx.x % kSide * kSide + first_term, sizeof terms);
  return terms;
}

template <class In, class Out>
__global__ void multiply(const In* a, const In* b, Out* c, bool misplaces) {
  constexpr bool kIsFloat = std::is_same_v<Out, float>;
  const int group = threadIdx.x / kSide;
#ifdef __GFX9__
  constexpr int kGroups = 4;
  const bool in_runs = !misplaces;
#else
  constexpr int kGroups = 2;
  const bool in_runs = misplaces;
#endif
  constexpr int kEach = kSide / kGroups;
  Vector<Out, kEach> sum;
  const auto element = [&](int i) -> Out& {
    return c[(in_runs ? group * kEach + i : i * kGroups + group) * kSide + threadIdx.x % kSide];
  };
  for (int i = 0; i < kEach; ++i) sum[i] = element(i);
#if defined(__GFX9__)
  if constexpr (kIsFloat) {
    using Four = Vector<In, 4>;
    sum = __builtin_amdgcn_mfma_f32_16x16x16f16(operand<Four>(a, 4 * group),
                                                operand<Four>(b, 4 * group), sum, 0, 0, 0);
  } else {  // It has 32 terms, so half of each lane's are 0.
    sum = __builtin_amdgcn_mfma_i32_16x16x32_i8(operand<unsigned>(a, 4 * group),
                                                operand<unsigned>(b, 4 * group), sum, 0, 0, 0);
  }
#elif defined(__GFX11__)
  if constexpr (kIsFloat) {
    using All = Vector<In, kSide>;
    sum = __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(operand<All>(a, 0), operand<All>(b, 0), sum);
  } else {
    using All = Vector<int, 4>;
    sum = __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(true, operand<All>(a, 0), true,
                                                     operand<All>(b, 0), sum, false);
  }
#endif
  for (int i = 0; i < kEach; ++i) element(i) = sum[i];
}

template <class T>
T* matrix() {
  T* values = nullptr;
  (void)hipMallocManaged(&values, kSide * kSide * sizeof(T));
  for (int i = 0; i < kSide * kSide; ++i) values[i] = rand() % 19 - 9;
  return values;
}

template <class In, class Out>
int wrong_elements(bool misplaces) {
  const In *a = matrix<In>(), *b = matrix<In>();
  Out *c = matrix<Out>(), wanted[kSide * kSide];
  for (int i = 0; i < kSide * kSide; ++i) {
    wanted[i] = c[i];
    for (int k = 0; k < kSide; ++k)
      wanted[i] += a[i / kSide * kSide + k] * b[i % kSide * kSide + k];
  }
  int lanes = 0, wrong = 0;
  (void)hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0);
  multiply<<<1, lanes>>>(a, b, c, misplaces);
  (void)hipDeviceSynchronize();
  for (int i = 0; i < kSide * kSide; ++i) wrong += c[i] != wanted[i];
  return wrong;
}

int main(int count, char**) {
  printf("%d ", wrong_elements<_Float16, float>(count > 1));
  printf("%d\n", wrong_elements<signed char, int>(count > 1));
}
