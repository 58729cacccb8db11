// The entry points of libgomp that gcc's own code for the directives calls.
#pragma once

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../omp.h"

namespace hipbuild::openmp {

using index = unsigned long long;

// Each of clang's calls begins with a place in the source and a number for the thread. libgomp
// knows the thread by itself, so neither is read.
using place = const void*;
using thread = int32_t;

extern "C" {
void GOMP_parallel(void (*body)(void*), void* data, unsigned threads, unsigned binding);
void GOMP_parallel_start(void (*body)(void*), void* data, unsigned threads);
void GOMP_parallel_end();
void GOMP_barrier();
void GOMP_atomic_start();
void GOMP_atomic_end();
void GOMP_critical_start();
void GOMP_critical_end();
void GOMP_critical_name_start(void** lock);
void GOMP_critical_name_end(void** lock);
bool GOMP_single_start();
void* GOMP_single_copy_start();
void GOMP_single_copy_end(void* data);

using start_loop = bool(bool up, index start, index end, index step, index chunk, index* from,
                        index* to);
using start_runtime_loop = bool(bool up, index start, index end, index step, index* from,
                                index* to);
using next_chunk = bool(index* from, index* to);
start_loop GOMP_loop_ull_static_start, GOMP_loop_ull_ordered_static_start,
    GOMP_loop_ull_dynamic_start, GOMP_loop_ull_ordered_dynamic_start, GOMP_loop_ull_guided_start,
    GOMP_loop_ull_ordered_guided_start;
start_runtime_loop GOMP_loop_ull_runtime_start, GOMP_loop_ull_ordered_runtime_start;
// These two go by the schedule that the loop was started with, whichever it is.
next_chunk GOMP_loop_ull_runtime_next, GOMP_loop_ull_ordered_runtime_next;
void GOMP_loop_end_nowait();
void GOMP_ordered_start();
void GOMP_ordered_end();

void GOMP_task(void (*body)(void*), void* data, void (*copy)(void*, void*), long size,
               long alignment, bool may_defer, unsigned flags, void** dependences, int priority,
               void* event);
void GOMP_taskwait();
void GOMP_taskyield();
void GOMP_taskgroup_start();
void GOMP_taskgroup_end();
}

[[noreturn]] inline void stop(const char* cause) {
  fprintf(stderr,
          "hipbuild: error: OpenMP in a .cu file: %s\n  Move the directive to a .cpp file.\n",
          cause);
  abort();
}

constexpr size_t cache_line = 64;

inline size_t whole_lines(size_t bytes) { return (bytes + cache_line - 1) & -cache_line; }

template <class T>
T* allocate(size_t bytes = sizeof(T)) {
  void* memory = aligned_alloc(cache_line, whole_lines(bytes));
  if (!memory) stop("there is no memory left");
  return static_cast<T*>(memory);
}

}  // namespace hipbuild::openmp
