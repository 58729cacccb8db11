// Tasks. clang fills a block with a task's variables, and libgomp queues a pointer to the block.
#pragma once

#include "gomp.h"

namespace hipbuild::openmp {

// The start of the block, as clang lays it out. Its private variables follow.
struct task {
  void* shared;
  int32_t (*body)(thread, task*);
  int32_t part;
  int32_t (*destroy)(thread, task*);
  int32_t priority;
};

enum task_flag : int32_t { is_final = 2, has_destructors = 8, has_priority = 32 };

// What is kept in front of the block.
struct alignas(cache_line) task_record {
  size_t bytes;
  int32_t flags;
  // An untied task returns at each point where it could change threads, after submitting itself.
  bool is_running, has_more;
};

struct dependence {
  void* address;
  size_t bytes;
  uint8_t kind;
};

enum dependence_kind : uint8_t { reads = 1, on_all_memory = 128 };

inline task_record& record(task* work) { return reinterpret_cast<task_record*>(work)[-1]; }

inline void discard(task* work) {
  if (record(work).flags & has_destructors) work->destroy(0, work);
  free(&record(work));
}

inline void finish(task* work) {
  while (record(work).has_more) {
    record(work).has_more = false;
    work->body(0, work);
  }
  discard(work);
}

inline void run_task(void* data) {
  task* work = *static_cast<task**>(data);
  record(work).is_running = record(work).has_more = true;
  finish(work);
}

// Without a task, this only waits for the dependences. Every kind but `in` is treated as `inout`,
// which orders more tasks than it has to.
inline void submit(task* work, bool may_defer, int count = 0, const dependence* list = nullptr) {
  enum : unsigned { gomp_final = 2, gomp_depend = 8, gomp_priority = 16 };
  // libgomp takes the two counts, then what is written, then what is only read.
  void** sorted = static_cast<void**>(__builtin_alloca((count + 2) * sizeof(void*)));
  uintptr_t written = 0, read = 0;
  for (int i = 0; i < count; ++i) {
    if (list[i].kind & on_all_memory) stop("a task depends on omp_all_memory");
    sorted[2 + (list[i].kind == reads ? count - ++read : written++)] = list[i].address;
  }
  sorted[0] = reinterpret_cast<void*>(written + read);
  sorted[1] = reinterpret_cast<void*>(written);
  const int32_t asked = work ? record(work).flags : 0;
  const unsigned flags = (count ? gomp_depend : 0) | (asked & is_final ? gomp_final : 0) |
                         (asked & has_priority ? gomp_priority : 0);
  GOMP_task(
      work ? run_task : +[](void*) {}, &work, nullptr, sizeof work, alignof(task*), may_defer,
      flags, sorted, asked & has_priority ? work->priority : 0, nullptr);
}

// The address in `copy` that corresponds to one in the block of `original`.
template <class T>
T* moved(T* address, task* original, task* copy) {
  const auto bytes = [](void* pointer) { return static_cast<char*>(pointer); };
  return reinterpret_cast<T*>(bytes(copy) + (bytes(address) - bytes(original)));
}

extern "C" {

task* __kmpc_omp_task_alloc(place, thread, int32_t flags, size_t own_bytes, size_t shared_bytes,
                            int32_t (*body)(thread, task*)) {
  const size_t bytes = sizeof(task_record) + whole_lines(own_bytes) + shared_bytes;
  task_record* front = allocate<task_record>(bytes);
  *front = {bytes, flags, false, false};
  task* work = reinterpret_cast<task*>(front + 1);
  work->shared = reinterpret_cast<char*>(work) + whole_lines(own_bytes);
  work->body = body;
  work->part = 0;
  return work;
}

int32_t __kmpc_omp_task(place, thread, task* work) {
  if (record(work).is_running) {
    record(work).has_more = true;
  } else {
    submit(work, true);
  }
  return 0;
}

int32_t __kmpc_omp_task_with_deps(place, thread, task* work, int32_t count, dependence* list) {
  submit(work, true, count, list);
  return 0;
}

// A task whose `if` is false. The caller runs the body between the two.
void __kmpc_omp_task_begin_if0(place, thread, task* work) { record(work).is_running = true; }
void __kmpc_omp_task_complete_if0(place, thread, task* work) { finish(work); }

void __kmpc_omp_wait_deps(place, thread, int32_t count, dependence* list) {
  submit(nullptr, false, count, list);
}
void __kmpc_omp_taskwait_deps_51(place, thread, int32_t count, dependence* list) {
  submit(nullptr, false, count, list);
}

int32_t __kmpc_omp_taskwait(place, thread) {
  GOMP_taskwait();
  return 0;
}

int32_t __kmpc_omp_taskyield(place, thread, int) {
  GOMP_taskyield();
  return 0;
}

void __kmpc_taskgroup(place, thread) { GOMP_taskgroup_start(); }
void __kmpc_end_taskgroup(place, thread) { GOMP_taskgroup_end(); }

// The bounds are inside `pattern`, which is copied for each part of the loop and never run itself.
void __kmpc_taskloop(place, thread, task* pattern, int may_defer, uint64_t* lower, uint64_t* upper,
                     int64_t, int ungrouped, int clause, uint64_t amount,
                     void (*construct)(task* copy, task* original, int32_t has_last)) {
  enum { grainsize = 1, num_tasks = 2 };
  const index count = int64_t(*upper) < int64_t(*lower) ? 0 : *upper - *lower + 1;
  index parts = clause == grainsize   ? count / (amount ? amount : 1)
                : clause == num_tasks ? amount
                                      : omp_get_num_threads();
  if (parts == 0) parts = 1;
  if (parts > count) parts = count;
  if (!ungrouped) GOMP_taskgroup_start();
  for (index part = 0, first = *lower; part < parts; ++part) {
    task_record* front = allocate<task_record>(record(pattern).bytes);
    memcpy(front, &record(pattern), record(pattern).bytes);
    task* work = reinterpret_cast<task*>(front + 1);
    work->shared = moved(pattern->shared, pattern, work);
    *moved(lower, pattern, work) = first;
    first += count / parts + (part < count % parts);
    *moved(upper, pattern, work) = first - 1;
    if (construct) construct(work, pattern, part == parts - 1);
    submit(work, may_defer);
  }
  if (!ungrouped) GOMP_taskgroup_end();
  discard(pattern);
}
}

}  // namespace hipbuild::openmp
