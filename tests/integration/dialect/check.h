// CHECK works on both sides, and prints only what is wrong.
#pragma once
#include <cstdio>

// A printf at each check would take most of the time to compile.
#ifdef __CUDACC__
__host__ __device__
#endif
    __attribute__((noinline, unused)) static int
    failed(const char* file, int line, const char* text) {
  return printf("%s:%d: %s\n", file, line, text);
}

#define CHECK(...) ((__VA_ARGS__) ? 0 : failed(__FILE__, __LINE__, #__VA_ARGS__))
