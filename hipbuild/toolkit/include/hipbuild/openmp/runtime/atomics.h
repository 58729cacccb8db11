// `atomic` and reductions on types too wide for the processor, such as long double.
//
// clang calls libatomic for these, which a link line written for gcc does not name. The linker
// sends the calls here. If the program has libatomic after all, other objects use its locks, and so
// do we.
#pragma once

#include "gomp.h"

namespace hipbuild::openmp {

extern "C" {

[[gnu::weak]] void __real___atomic_load(size_t, void*, void*, int);
[[gnu::weak]] void __real___atomic_store(size_t, void*, void*, int);
[[gnu::weak]] bool __real___atomic_compare_exchange(size_t, void*, void*, void*, int, int);

void __wrap___atomic_load(size_t bytes, void* object, void* result, int order) {
  if (__real___atomic_load) return __real___atomic_load(bytes, object, result, order);
  GOMP_atomic_start();
  memcpy(result, object, bytes);
  GOMP_atomic_end();
}

void __wrap___atomic_store(size_t bytes, void* object, void* value, int order) {
  if (__real___atomic_store) return __real___atomic_store(bytes, object, value, order);
  GOMP_atomic_start();
  memcpy(object, value, bytes);
  GOMP_atomic_end();
}

bool __wrap___atomic_compare_exchange(size_t bytes, void* object, void* expected, void* value,
                                      int success, int failure) {
  if (__real___atomic_compare_exchange) {
    return __real___atomic_compare_exchange(bytes, object, expected, value, success, failure);
  }
  GOMP_atomic_start();
  const bool is_equal = memcmp(object, expected, bytes) == 0;
  is_equal ? memcpy(object, value, bytes) : memcpy(expected, object, bytes);
  GOMP_atomic_end();
  return is_equal;
}
}

}  // namespace hipbuild::openmp
