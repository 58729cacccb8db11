// OpenMP's directives in a .cu file. As a host file it checks the same claims against gcc.
#include <omp.h>

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "../api/check.h"

// In gcc.cpp.
void count_in_gcc(int& named, int& unnamed);
int team_in_gcc();

void slowly_increment(int& value) {
  const int before = value;
  for (double start = omp_get_wtime(); omp_get_wtime() < start + 2e-4;) {
  }
  value = before + 1;
}

int per_thread;
#pragma omp threadprivate(per_thread)

void regions() {
  std::atomic<int> arrived(0), masters(0), singles(0);
  per_thread = 7;
#pragma omp parallel num_threads(4) copyin(per_thread) proc_bind(close)
  {
    per_thread += omp_get_thread_num();
    ++arrived;
#pragma omp barrier
    CHECK(arrived == 4 && per_thread == 7 + omp_get_thread_num() && team_in_gcc() == 4);
#pragma omp master
    ++masters;
    for (int round = 0; round < 5; ++round) {
      std::string word;
#pragma omp single copyprivate(word)
      word = std::to_string(++singles);
      CHECK(word == std::to_string(round + 1));
    }
#pragma omp parallel num_threads(2) if (arrived < 0)
    CHECK(omp_get_num_threads() == 1 && omp_get_thread_num() == 0 && omp_get_level() == 2);
  }
  CHECK(masters == 1 && singles == 5);
  omp_set_num_threads(3);
#pragma omp parallel
  CHECK(omp_get_num_threads() == 3);
}

void exclusion() {
  int named = 0, unnamed = 0, locked = 0;
  long double atomic = 0;
  omp_nest_lock_t lock;
  omp_init_nest_lock(&lock);
#pragma omp parallel for schedule(static, 1)
  for (int i = 0; i < 120; ++i) {
    if (omp_get_thread_num() == 0) {
      count_in_gcc(named, unnamed);
    } else {
#pragma omp critical(counter)
      slowly_increment(named);
#pragma omp critical
      slowly_increment(unnamed);
    }
    omp_set_nest_lock(&lock);
    slowly_increment(locked);
    omp_unset_nest_lock(&lock);
#pragma omp atomic
    atomic += 0.5;
  }
  CHECK(named == 120 && unnamed == 120 && locked == 120 && atomic == 60);
}

#define DIRECTIVE(...) _Pragma(#__VA_ARGS__)
#define LOOP(Index, ...)                                                                 \
  for (Index count : {1, 2, 7, 100}) {                                                   \
    std::vector<int> visits(count);                                                      \
    long sum = 0, last = -1;                                                             \
    DIRECTIVE(omp parallel for reduction(+ : sum) lastprivate(last) __VA_ARGS__)         \
    for (Index i = 0; i < count; ++i) ++visits[i], sum += last = i;                      \
    CHECK(visits == std::vector<int>(count, 1) && sum == long(count * (count - 1) / 2)); \
    CHECK(last == long(count - 1));                                                      \
  }
#define ORDERED(...)                                \
  {                                                 \
    std::string order;                              \
    DIRECTIVE(omp parallel for ordered __VA_ARGS__) \
    for (int i = 9; i >= 0; --i) {                  \
      DIRECTIVE(omp ordered)                        \
      order += char('0' + i);                       \
    }                                               \
    CHECK(order == "9876543210");                   \
  }

void loops() {
  omp_set_schedule(omp_sched_static, 2);
  LOOP(int, schedule(static))
  LOOP(unsigned, schedule(static, 3))
  LOOP(int, schedule(simd : static, 4))
  LOOP(long, schedule(dynamic))
  LOOP(size_t, schedule(monotonic : dynamic, 5))
  LOOP(int, schedule(guided, 2))
  LOOP(int, schedule(runtime))
  LOOP(int, schedule(auto))
  ORDERED()
  ORDERED(schedule(static, 2))
  ORDERED(schedule(dynamic))
  ORDERED(schedule(guided))
  ORDERED(schedule(runtime))

  std::string owners(8, ' ');
#pragma omp parallel for collapse(2)
  for (int i = 0; i < 2; ++i)
    for (int j = 0; j < 4; ++j) owners[4 * i + j] = '0' + omp_get_thread_num();
  CHECK(owners == "00011122");

  int cells = 0, first = 0, second = 0;
  omp_set_max_active_levels(2);
#pragma omp parallel
  {
#pragma omp for schedule(dynamic) reduction(+ : cells)
    for (int i = 0; i < 5; ++i) {
#pragma omp parallel for schedule(guided) reduction(+ : cells) num_threads(2) if (i % 2)
      for (int j = 0; j < 9; ++j) ++cells;
    }
    CHECK(cells == 45);
#pragma omp sections
    {
      ++first;
#pragma omp section
      ++second;
    }
  }
  CHECK(first == 1 && second == 1);
}

int fibonacci(int n) {
  if (n < 2) return n;
  int a, b;
#pragma omp task shared(a) if (n > 4) untied
  {
#pragma omp taskyield
    a = fibonacci(n - 1);
  }
#pragma omp task shared(b) final(n < 6) priority(1)
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

void tasks() {
  auto owner = std::make_shared<int>(1);
  std::vector<int> visits(50);
  int chain = 0, seen = 0, last = 0;
#pragma omp parallel
#pragma omp single
  {
    CHECK(fibonacci(12) == 144);
#pragma omp taskgroup
    {
      for (int i = 0; i < 20; ++i) {
#pragma omp task depend(inout : chain) firstprivate(owner)
        slowly_increment(chain);
      }
#pragma omp task depend(in : chain) depend(out : seen) if (0)
      seen = chain;
    }
#pragma omp taskloop grainsize(7) firstprivate(owner) lastprivate(last)
    for (int i = 0; i < 100; i += 2) visits[i / 2] += *owner, last = i;
  }
  CHECK(seen == 20 && last == 98 && visits == std::vector<int>(50, 1) && owner.use_count() == 1);
}

#ifdef __CUDACC__
__device__ int total;

template <class Work>
__global__ void run(Work work) {
  work();
}

void launches() {
#pragma omp parallel
  {
    const int part = 1 << omp_get_thread_num();
    run<<<1, 1>>>([=] __device__ { atomicAdd(&total, part); });
  }
  run<<<1, 1>>>([] __device__ { total += _OPENMP; });
  int result = 0;
  cudaMemcpyFromSymbol(&result, total, sizeof result);
  CHECK(result == 7 + _OPENMP);
}
#else
void launches() {}
#endif

int main() {
  regions();
  exclusion();
  loops();
  tasks();
  launches();
  puts("done");
}
