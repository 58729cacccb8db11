// Parallel regions, and the synchronisation of their threads.
#pragma once

#include <stdarg.h>

#include <utility>

#include "gomp.h"

namespace hipbuild::openmp {

// The clauses of the region that the thread is about to start.
struct clauses {
  unsigned threads, binding;
};
static thread_local clauses next_region;

// A region's body takes one word for each variable that it uses.
constexpr int most_variables = 1024;

struct region {
  void (*body)();
  int count;
  void** variables;
};

template <size_t>
using word = void*;

// The caller pops the arguments, so it may pass more than the body takes.
template <size_t... Index>
void call(const region& work, std::index_sequence<Index...>) {
  void* words[sizeof...(Index)] = {};
  memcpy(words, work.variables, work.count * sizeof(void*));
  thread self = 0;
  int32_t number = omp_get_thread_num();
  using body = void(thread*, int32_t*, word<Index>...);
  reinterpret_cast<body*>(work.body)(&self, &number, words[Index]...);
}

inline void run_region(void* data) {
  const region& work = *static_cast<region*>(data);
  if (work.count <= 32) return call(work, std::make_index_sequence<32>());
  call(work, std::make_index_sequence<most_variables>());
}

// clang's lock for `critical` with no name. gcc keeps that one in its library.
extern "C" [[gnu::weak]] void* unnamed_lock __asm__(".gomp_critical_user_.var");

extern "C" {

thread __kmpc_global_thread_num(place) { return 0; }
void __kmpc_push_num_threads(place, thread, int32_t count) { next_region.threads = count; }

// The two agree on the numbers of the policies that a clause can name.
void __kmpc_push_proc_bind(place, thread, int policy) { next_region.binding = policy; }

void __kmpc_fork_call(place, int32_t count, void (*body)(), ...) {
  if (count > most_variables) stop("a parallel region uses more than 1024 variables");
  void* variables[most_variables];
  va_list given;
  va_start(given, body);
  for (int i = 0; i < count; ++i) variables[i] = va_arg(given, void*);
  va_end(given);
  region work = {body, count, variables};
  const clauses asked = std::exchange(next_region, {});
  GOMP_parallel(run_region, &work, asked.threads, asked.binding);
}

// A region whose `if` is false. The caller runs the body between the two.
void __kmpc_serialized_parallel(place, thread) {
  next_region = {};
  GOMP_parallel_start([](void*) {}, nullptr, 1);
}
void __kmpc_end_serialized_parallel(place, thread) { GOMP_parallel_end(); }

void __kmpc_barrier(place, thread) { GOMP_barrier(); }
void __kmpc_flush(place) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

int32_t __kmpc_master(place, thread) { return omp_get_thread_num() == 0; }
void __kmpc_end_master(place, thread) {}
int32_t __kmpc_masked(place, thread, int32_t chosen) { return omp_get_thread_num() == chosen; }
void __kmpc_end_masked(place, thread) {}
int32_t __kmpc_single(place, thread) { return GOMP_single_start(); }
void __kmpc_end_single(place, thread) {}

// libgomp takes the values from the first thread to arrive, which must be the one that has them.
void __kmpc_copyprivate(place, thread, size_t, void* own, void (*copy)(void* to, void* from),
                        int32_t has_values) {
  if (has_values) GOMP_single_copy_start();
  GOMP_barrier();
  has_values ? GOMP_single_copy_end(own) : copy(own, GOMP_single_copy_start());
  GOMP_barrier();
}

void __kmpc_critical(place, thread, void** lock) {
  lock == &unnamed_lock ? GOMP_critical_start() : GOMP_critical_name_start(lock);
}
void __kmpc_critical_with_hint(place, thread, void** lock, uint32_t) {
  __kmpc_critical({}, {}, lock);
}
void __kmpc_end_critical(place, thread, void** lock) {
  lock == &unnamed_lock ? GOMP_critical_end() : GOMP_critical_name_end(lock);
}

// The answer 1 has each thread combine its own values with the shared ones.
int32_t __kmpc_reduce_nowait(place, thread, int32_t, size_t, void*, void*, void** lock) {
  GOMP_critical_name_start(lock);
  return 1;
}
void __kmpc_end_reduce_nowait(place, thread, void** lock) { GOMP_critical_name_end(lock); }

int32_t __kmpc_reduce(place, thread, int32_t, size_t, void*, void*, void** lock) {
  GOMP_critical_name_start(lock);
  return 1;
}
void __kmpc_end_reduce(place, thread, void** lock) {
  GOMP_critical_name_end(lock);
  GOMP_barrier();
}

// `cancel` does nothing unless the environment turns it on.
int32_t __kmpc_cancel(place, thread, int32_t) {
  if (omp_get_cancellation()) stop("`cancel` does not work with OMP_CANCELLATION set");
  return 0;
}
int32_t __kmpc_cancellationpoint(place, thread, int32_t) { return 0; }
int32_t __kmpc_cancel_barrier(place, thread) {
  GOMP_barrier();
  return 0;
}
}

}  // namespace hipbuild::openmp
