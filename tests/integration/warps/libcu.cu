// libcu++ in kernels.
#include <cooperative_groups.h>
#include <cuda_pipeline.h>

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/cmath>
#include <cuda/functional>
#include <cuda/latch>
#include <cuda/pipeline>
#include <cuda/std/array>
#include <cuda/std/bit>
#include <cuda/std/cmath>
#include <cuda/std/complex>
#include <cuda/std/cstdint>
#include <cuda/std/functional>
#include <cuda/std/limits>
#include <cuda/std/optional>
#include <cuda/std/span>
#include <cuda/std/tuple>
#include <cuda/std/type_traits>
#include <cuda/std/utility>
#include <cuda/std/variant>
#include <nv/target>

#include "check.cuh"

namespace cg = cooperative_groups;
namespace cs = cuda::std;

__global__ void tuples() {
  int one = blockDim.x, a;
  float b;
  cs::tuple<int, float> both(one, 2.5f), other;
  other = both;
  cs::tie(a, b, cs::ignore) = cs::tuple_cat(other, cs::make_tuple('c'));
  CHECK(a == 1 && b == 2.5f && other == both && cs::get<float>(both) == 2.5f);
  both = cs::make_pair(3, 4);
  cs::swap(both, other);
  auto [x, y] = other;
  CHECK(x == 3 && y == 4 && both < other);
  CHECK(cs::apply([](int p, float q) { return p + q; }, both) == 3.5f);
  cs::pair<int, int> pair{one, 2};
  pair = {pair.second, pair.first};
  CHECK(pair == cs::make_pair(2, 1) && cs::get<1>(pair) == 1 && cs::exchange(a, 9) == 1 && a == 9);
  int c = 7;
  auto left = cs::tie(a, pair.first), right = cs::tie(c, pair.second);
  left.swap(right);
  CHECK(a == 7 && c == 9 && pair == cs::make_pair(1, 2));
  cs::swap(left, right);
  CHECK(a == 9 && c == 7 && pair == cs::make_pair(2, 1));
  cs::pair<int&, int> first(a, 0), second(c, 1);
  swap(first, second);
  CHECK(a == 7 && c == 9 && first.second == 1);
  static_assert(cs::tuple_size<decltype(both)>::value == 2, "");
  static_assert(cs::is_same_v<cs::tuple_element_t<1, cs::remove_cvref_t<decltype(both)&>>, float>);
}

__global__ void containers() {
  cs::array<int, 4> values{{1, 2, 3, int(blockDim.x)}}, same;
  same.fill(7);
  same.swap(values);
  auto [a, b, c, d] = same;
  CHECK(a + b + c + d == 7 && values.back() == 7 && same < values && cs::get<2>(same) == 3);
  cs::span<const int> view = same;
  CHECK(view.size() == 4 && view.subspan(1, 2).back() == 3 && view.last(1)[0] == 1);

  cs::optional<int> maybe;
  CHECK(!maybe && maybe == cs::nullopt && maybe.value_or(4) == 4 && maybe < 0);
  maybe = 5;
  CHECK(maybe.value() == 5 && maybe == 5 && maybe != cs::optional<int>());
  cs::optional<cs::tuple<int, int>> pair;
  pair.emplace(1, 2);
  auto copy = pair;
  pair.reset();
  CHECK(!pair.has_value() && cs::get<1>(*copy) == 2);

  cs::variant<int, float> either(2.5f * blockDim.x);
  CHECK(cs::get<float>(either) == 2.5f && cs::visit([](auto x) { return int(x); }, either) == 2);
}

__global__ void numbers() {
  unsigned twelve = 12 * blockDim.x;
  CHECK(cs::popcount(twelve) == 2 && cs::countr_zero(twelve) == 2 && cs::countl_zero(twelve) == 28);
  CHECK(cs::bit_ceil(twelve) == 16 && cs::rotr(twelve, 3) == 0x80000001);
  CHECK(cs::bit_cast<cs::uint32_t>(1.f * blockDim.x) == 0x3f800000);
  CHECK(cs::isinf(cs::numeric_limits<float>::infinity()) && cs::fabs(-2.f * twelve) == 24);
  cs::complex<float> z(0, twelve);
  z *= z;
  CHECK(z.real() == -144 && cs::plus<>()(1, 2) == 3 && cuda::maximum<>()(1, 2.5) == 2.5);
  CHECK(cuda::proclaim_return_type<int>([] { return 3; })() == 3 && cuda::ceil_div(twelve, 5) == 3);
}

__global__ void targets() {
  int seen = 0;
  NV_IF_TARGET(NV_IS_DEVICE, (seen += 1;))
  NV_IF_TARGET(NV_IS_HOST, (seen += 2;), (int a = 4, b = 0; seen += a + b;))
  NV_IF_ELSE_TARGET(NV_PROVIDES_SM_70, seen += 8;, seen += 16;)
  NV_DISPATCH_TARGET(NV_PROVIDES_SM_120, (seen += 32;), NV_PROVIDES_SM_80, (seen += 64;),
                     NV_ANY_TARGET, (seen += 128;))
  CHECK(seen == 1 + 4 + 8 + 64);
}

__device__ cuda::atomic<unsigned long long, cuda::thread_scope_device> per_block[2];

__global__ void atomics() {
  __shared__ cuda::atomic<int, cuda::thread_scope_block> count, lowest;
  __shared__ cs::atomic<int*> cursor;
  __shared__ float sum, highest;
  __shared__ int cells[96];
  int rank = thread_rank();
  if (rank == 0) count = 0, lowest = 0, sum = 0, highest = 0, cursor = cells;
  __syncthreads();
  for (int old = count.load(); !count.compare_exchange_weak(old, old + 1);) {
  }
  lowest.fetch_min(-rank, cuda::memory_order_relaxed);
  cuda::atomic_ref<float>(sum).fetch_add(0.5f);
  cuda::atomic_ref<float, cuda::thread_scope_block>(highest).fetch_max(rank);
  *cursor++ = 1;
  per_block[blockIdx.x] |= 1ull << rank % 64;
  cuda::atomic_thread_fence(cuda::memory_order_seq_cst, cuda::thread_scope_device);
  __syncthreads();
  CHECK(count == 96 && lowest == -95 && sum == 48 && highest == 95);
  CHECK(cursor == cells + 96 && cells[rank] == 1 && per_block[blockIdx.x] == ~0ull);
}

struct CountPhase {
  int* phases;
  __device__ void operator()() const { ++*phases; }
};

__global__ void barriers() {
  __shared__ cuda::barrier<cuda::thread_scope_block> plain;
  __shared__ cuda::barrier<cuda::thread_scope_block, CountPhase> counting;
  __shared__ __mbarrier_t primitive;
  __shared__ int cells[160], phases;
  int rank = thread_rank();
  if (rank == 0) {
    init(&plain, 160);
    init(&counting, 160, CountPhase{&phases});
    __mbarrier_init(&primitive, 160);
    phases = 0;
  }
  __syncthreads();
  for (int round = 0; round < 3; ++round) {
    cells[rank] = round;
    plain.wait(plain.arrive());
    CHECK(cells[159 - rank] == round && phases == round);
    counting.arrive_and_wait();
  }
  cells[rank] = -1;
  __mbarrier_token_t token = __mbarrier_arrive(&primitive);
  while (!__mbarrier_test_wait(&primitive, token)) {
  }
  CHECK(cells[159 - rank] == -1);
  if (rank >= 128) return plain.arrive_and_drop();
  plain.arrive_and_wait();
  cells[rank] = -2;
  plain.arrive_and_wait();
  CHECK(cells[127 - rank] == -2);
}

constexpr int BATCHES = 5;
__device__ int input[2][BATCHES][128];

__device__ void fill_input() {
  for (int batch = 0; batch < BATCHES; ++batch) {
    input[blockIdx.x][batch][thread_rank()] = batch * 1000 + thread_rank();
  }
  __syncthreads();
}

__global__ void unified_pipeline() {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  __shared__ int staged[2][128];
  auto block = cg::this_thread_block();
  fill_input();
  auto pipe = cuda::make_pipeline(block, &state);
  for (int batch = 0, fetched = 0; batch < BATCHES; ++batch) {
    for (; fetched < BATCHES && fetched < batch + 2; ++fetched) {
      pipe.producer_acquire();
      cuda::memcpy_async(block, staged[fetched % 2], input[blockIdx.x][fetched],
                         cuda::aligned_size_t<4>(sizeof staged[0]), pipe);
      pipe.producer_commit();
    }
    pipe.consumer_wait();
    CHECK(staged[batch % 2][127 - thread_rank()] == batch * 1000 + 127 - thread_rank());
    pipe.consumer_release();
  }
}

__global__ void split_pipeline() {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  __shared__ int staged[2][64];
  int rank = thread_rank() % 64;
  bool produces = thread_rank() >= 64;
  fill_input();
  auto role = produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer;
  auto pipe = cuda::make_pipeline(cg::this_thread_block(), &state, role);
  for (int batch = 0; batch < BATCHES; ++batch) {
    int* cell = &staged[batch % 2][rank];
    if (produces) {
      pipe.producer_acquire();
      cuda::memcpy_async(cell, &input[blockIdx.x][batch][rank], sizeof(int), pipe);
      pipe.producer_commit();
    } else {
      pipe.consumer_wait();
      CHECK(*cell == batch * 1000 + rank);
      pipe.consumer_release();
    }
  }
}

__global__ void pipeline_primitives() {
  __shared__ int2 staged[128];
  fill_input();
  int rank = thread_rank();
  __pipeline_memcpy_async(&staged[rank], &input[blockIdx.x][1][rank & ~1], 8, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  CHECK(staged[rank].x == 1000 + (rank & ~1) && staged[rank].y == 0);
}

int main() {
  RUN(tuples, 1);
  RUN(containers, 1);
  RUN(numbers, 1);
  RUN(targets, 1);
  RUN(atomics, 96);
  RUN(barriers, 160);
  RUN(unified_pipeline, 128);
  RUN(split_pipeline, 128);
  RUN(pipeline_primitives, 128);
}
