// Loops and sections. clang numbers the iterations in steps of one, and its bounds are inclusive.
#pragma once

#include "gomp.h"

namespace hipbuild::openmp {

enum schedule : int32_t {
  static_chunks = 33,
  static_blocks = 34,
  dynamic = 35,
  guided = 36,
  from_environment = 37,
  automatic = 38,
  static_simd_chunks = 45,
  ordered_offset = 32,  // Added to the first six.
  modifiers = 3 << 29,  // Whether chunks must come in order, which they always do.
};

inline index smaller(index a, index b) { return a < b ? a : b; }

// Gives each thread the iterations that gcc gives it.
template <class Bound, class Step>
void share_statically(int32_t kind, int32_t* has_last, Bound* lower, Bound* upper, Step* stride,
                      Step chunk) {
  const index count = index(*upper) - index(*lower) + 1;
  const index threads = omp_get_num_threads(), self = omp_get_thread_num();
  index first, size;
  if ((kind & ~modifiers) == static_blocks) {
    first = count / threads * self + smaller(self, count % threads);
    size = count / threads + (self < count % threads);
    *stride = count;
    *has_last = size > 0 && first + size == count;
  } else {
    size = smaller(chunk > 0 ? chunk : 1, count);
    const index chunks = count ? (count - 1) / size + 1 : 0;
    first = self * size;
    *stride = size * smaller(threads, chunks);
    *has_last = chunks > 0 && (chunks - 1) % threads == self;
    if (self >= chunks) size = 0;
  }
  if (size == 0) {
    *lower = *upper + 1;
  } else {
    *lower += first;
    *upper = *lower + (size - 1);
  }
}

// A loop whose chunks libgomp hands out. Its body may start a region with a loop of its own.
struct dealt_loop {
  dealt_loop* outer;
  next_chunk* next;
  index lower, count;
  // libgomp gives the first chunk when the loop starts, and clang asks for it afterwards.
  bool is_new, has_chunk;
  index from, to;
};
static thread_local dealt_loop* innermost;

inline void start_dealing(int32_t kind, index lower, index upper, int64_t asked) {
  kind &= ~modifiers;
  const bool ordered = kind >= static_chunks + ordered_offset;
  if (ordered) kind -= ordered_offset;
  dealt_loop* loop = allocate<dealt_loop>();
  *loop = {innermost, ordered ? GOMP_loop_ull_ordered_runtime_next : GOMP_loop_ull_runtime_next,
           lower,     upper - lower + 1,
           true,      false,
           0,         0};
  innermost = loop;
  const index chunk = kind == static_blocks || kind == automatic ? 0 : asked > 0 ? asked : 1;
  const auto start = [&](auto* plain, auto* in_order, auto... size) {
    loop->has_chunk =
        (ordered ? in_order : plain)(true, 0, loop->count, 1, size..., &loop->from, &loop->to);
  };
  switch (kind) {
    case static_chunks:
    case static_blocks:
    case static_simd_chunks:
    case automatic:
      return start(GOMP_loop_ull_static_start, GOMP_loop_ull_ordered_static_start, chunk);
    case dynamic:
      return start(GOMP_loop_ull_dynamic_start, GOMP_loop_ull_ordered_dynamic_start, chunk);
    case guided:
      return start(GOMP_loop_ull_guided_start, GOMP_loop_ull_ordered_guided_start, chunk);
    case from_environment:
      return start(GOMP_loop_ull_runtime_start, GOMP_loop_ull_ordered_runtime_start);
    default:
      stop("a loop has an unknown schedule");
  }
}

template <class Bound, class Step>
bool deal(int32_t* has_last, Bound* lower, Bound* upper, Step* stride) {
  dealt_loop* loop = innermost;
  if (!loop->is_new) loop->has_chunk = loop->next(&loop->from, &loop->to);
  loop->is_new = false;
  if (!loop->has_chunk) {
    GOMP_loop_end_nowait();
    innermost = loop->outer;
    free(loop);
    return false;
  }
  *lower = loop->lower + loop->from;
  *upper = loop->lower + loop->to - 1;
  *stride = 1;
  *has_last = loop->to == loop->count;
  return true;
}

#define HIPBUILD_LOOP_CALLS(suffix, Bound, Step)                                                  \
  void __kmpc_for_static_init_##suffix(place, thread, int32_t kind, int32_t* has_last,            \
                                       Bound* lower, Bound* upper, Step* stride, Step,            \
                                       Step chunk) {                                              \
    share_statically(kind, has_last, lower, upper, stride, chunk);                                \
  }                                                                                               \
  void __kmpc_dispatch_init_##suffix(place, thread, int32_t kind, Bound lower, Bound upper, Step, \
                                     Step chunk) {                                                \
    start_dealing(kind, lower, upper, chunk);                                                     \
  }                                                                                               \
  int32_t __kmpc_dispatch_next_##suffix(place, thread, int32_t* has_last, Bound* lower,           \
                                        Bound* upper, Step* stride) {                             \
    return deal(has_last, lower, upper, stride);                                                  \
  }                                                                                               \
  void __kmpc_dispatch_fini_##suffix(place, thread) {}

extern "C" {
HIPBUILD_LOOP_CALLS(4, int32_t, int32_t)
HIPBUILD_LOOP_CALLS(4u, uint32_t, int32_t)
HIPBUILD_LOOP_CALLS(8, int64_t, int64_t)
HIPBUILD_LOOP_CALLS(8u, uint64_t, int64_t)

void __kmpc_for_static_fini(place, thread) {}
void __kmpc_dispatch_deinit(place, thread) {}
void __kmpc_ordered(place, thread) { GOMP_ordered_start(); }
void __kmpc_end_ordered(place, thread) { GOMP_ordered_end(); }
}

#undef HIPBUILD_LOOP_CALLS

}  // namespace hipbuild::openmp
