// Lists functions with their types, and constants with their values, for calls.py.
#pragma once

#include <cuComplex.h>
#include <cuda_runtime.h>

#include <type_traits>

namespace {

// NumPy's letter for a type, or "s" for an enum and "v" for what has no letter.
template <class T>
constexpr char letter() {
  if constexpr (std::is_pointer_v<T>)
    return 'L';
  else if constexpr (std::is_enum_v<T>)
    return 's';
  else if constexpr (std::is_same_v<T, char>)
    return 'c';
  else if constexpr (std::is_integral_v<T>)
    return sizeof(T) == 8 ? 'l' : sizeof(T) == 4 ? 'i' : 'b';
  else if constexpr (std::is_floating_point_v<T>)
    return sizeof(T) == 8 ? 'd' : 'f';
  else if constexpr (std::is_same_v<T, cuComplex>)
    return 'F';
  else if constexpr (std::is_same_v<T, cuDoubleComplex>)
    return 'D';
  else
    return 'v';
}

template <class T>
constexpr char pointee =
    std::is_pointer_v<T> ? letter<std::remove_cv_t<std::remove_pointer_t<T>>>() : ' ';

template <class... T>
struct Types {
  static constexpr char letters[] = {letter<T>()..., pointee<T>..., 0};
};

template <class Result, class... Parameters>
Types<Result, Parameters...> types_of(Result (*)(Parameters...));

struct Export {
  const char* name;
  const char* types;  // Null for a constant.
  long long value;
};

}  // namespace

#define CONSTANT(name) {#name, nullptr, (long long)(name)},
#define NAMED(text, address) {text, decltype(types_of(address))::letters, (long long)(address)},
#define FUNCTION(name) NAMED(#name, &name)

// A name with overloads has no address, so this calls it with arguments of the given types.
#define OVERLOAD(text, Result, name, ...)           \
  {text, Types<Result, __VA_ARGS__>::letters,       \
   (long long)static_cast<Result (*)(__VA_ARGS__)>( \
       [](auto... arguments) -> Result { return name(arguments...); })},

#define GEMM_START cublasHandle_t, cublasOperation_t, cublasOperation_t, int, int, int
#define GEMM_PLAIN                                                                         \
  GEMM_START, const void*, const void*, cudaDataType, int, const void*, cudaDataType, int, \
      const void*, void*, cudaDataType, int
#define GEMM_BATCHED                                                                  \
  GEMM_START, const void*, const void* const*, cudaDataType, int, const void* const*, \
      cudaDataType, int, const void*, void* const*, cudaDataType, int, int
#define GEMM_STRIDED                                                                             \
  GEMM_START, const void*, const void*, cudaDataType, int, long long, const void*, cudaDataType, \
      int, long long, const void*, void*, cudaDataType, int, long long, int

// Before CUDA 11 the precision was a data type, which C++ still accepts.
#define GEMM_EX(name, ...)                                                                  \
  OVERLOAD(#name, cublasStatus_t, name, __VA_ARGS__, cublasComputeType_t, cublasGemmAlgo_t) \
  OVERLOAD(#name "_by_data_type", cublasStatus_t, name, __VA_ARGS__, cudaDataType, cublasGemmAlgo_t)
