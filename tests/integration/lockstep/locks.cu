// Threads of one wave that wait for each other.
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/semaphore>

#include "../warps/check.cuh"

constexpr int THREADS = 96;

struct State {
  int lock, serving, tickets, total, flags[THREADS];
};
__device__ State state;

__device__ void add(int amount) {
  volatile int* total = &state.total;
  __threadfence();
  *total = *total + amount;
  __threadfence();
}

__device__ void expect_total(int total) {
  __syncthreads();
  CHECK(state.total == total && state.lock == 0);
}

__global__ void swap_lock() {
  while (atomicCAS(&state.lock, 0, 1) != 0) {
  }
  add(1);
  atomicExch(&state.lock, 0);
  expect_total(THREADS);
}

// The form that is recommended for lockstep, which the optimiser turns into the one above.
__global__ void unlock_inside_the_loop() {
  for (bool done = false; !done;) {
    if (atomicExch(&state.lock, 1) == 0) {
      add(1);
      atomicExch(&state.lock, 0);
      done = true;
    }
  }
  expect_total(THREADS);
}

__global__ void ticket_lock() {
  int ticket = atomicAdd(&state.tickets, 1);
  while (*(volatile int*)&state.serving != ticket) __nanosleep(20);
  add(2);
  atomicAdd(&state.serving, 1);
  expect_total(2 * THREADS);
}

__global__ void lock_in_one_bit() {
  for (int seen = state.lock & ~1; atomicCAS(&state.lock, seen, seen | 1) != seen;) {
    seen = *(volatile int*)&state.lock & ~1;
  }
  add(1);
  atomicAnd(&state.lock, ~1);
  expect_total(THREADS);
}

// Every attempt swaps, also those that find nothing to take.
__global__ void semaphore() {
  int seen = 0, assumed;
  do {
    assumed = seen;
    seen = atomicCAS(&state.lock, assumed, assumed == 0 ? 1 : assumed);
  } while (seen != assumed || seen != 0);
  add(1);
  atomicSub(&state.lock, 1);
  expect_total(THREADS);
}

__device__ cuda::binary_semaphore<cuda::thread_scope_device> mutex(1);

__global__ void library_semaphore() {
  mutex.acquire();
  add(1);
  mutex.release();
  expect_total(THREADS);
}

__device__ __noinline__ void acquire(int* lock) {
  cuda::atomic_ref<int, cuda::thread_scope_device> word(*lock);
  for (int free = 0; !word.compare_exchange_weak(free, 1);) free = 0;
}
__device__ __noinline__ void release(int* lock) { atomicExch(lock, 0); }

// Lanes leave the outer loop at different times, and must all be back for the shuffles.
__global__ void calls_in_an_uneven_loop() {
  int mine = 0;
  for (int round = 0; round < threadIdx.x % 3; ++round, ++mine) {
    acquire(&state.lock);
    add(1);
    release(&state.lock);
  }
  CHECK(__shfl_xor_sync(~0u, mine, 1) == (threadIdx.x ^ 1) % 3);
  CHECK(__popc(__activemask()) == 32);
  expect_total(THREADS);
}

__global__ void one_lock_for_each_warp() {
  __shared__ int lock, owner;
  lock = 0;
  __syncthreads();
  if (threadIdx.x % 32 == 0) {
    while (atomicCAS(&lock, 0, 1)) {
    }
    owner = threadIdx.x;
  }
  __syncwarp();
  CHECK(*(volatile int*)&owner == (threadIdx.x & ~31));
  int sum = __reduce_add_sync(~0u, 1);
  if (threadIdx.x % 32 == 0) add(sum), atomicExch(&lock, 0);
  expect_total(THREADS);
}

__global__ void chain_from_the_last_thread() {
  volatile int* flags = state.flags;
  int rank = threadIdx.x;
  if (rank + 1 < THREADS) {
    while (flags[rank + 1] == 0) {
    }
    flags[rank] = flags[rank + 1] + 1;
  } else {
    flags[rank] = 1;
  }
  CHECK(flags[rank] == THREADS - rank);
}

__global__ void warps_take_roles() {
  __shared__ cuda::barrier<cuda::thread_scope_block> full, empty;
  __shared__ int buffer[32];
  if (threadIdx.x == 0) init(&full, 64), init(&empty, 64);
  __syncthreads();
  for (int round = 0; round < 3 && threadIdx.x < 64; ++round) {
    if (threadIdx.x < 32) {
      full.arrive_and_wait();
      CHECK(buffer[threadIdx.x] == round + 32 + threadIdx.x);
      (void)empty.arrive();
    } else {
      buffer[threadIdx.x - 32] = round + threadIdx.x;
      (void)full.arrive();
      empty.arrive_and_wait();
    }
  }
}

// No thread of this file only arrives, so the count may pair with the hardware's barrier.
__global__ void whole_block_by_its_count() {
  if (threadIdx.x < 32) {
    asm volatile("bar.sync 0, 96;" ::: "memory");
    CHECK(state.total == 64);
  } else {
    atomicAdd(&state.total, 1);
    __syncthreads();
  }
}

struct Counter {
  __device__ virtual void count() const {
    while (atomicCAS(&state.lock, 0, 1)) {
    }
    add(1);
    atomicExch(&state.lock, 0);
  }
};

__global__ void lock_in_a_virtual_function() {
  Counter counter, *volatile through = &counter;
  through->count();
  expect_total(THREADS);
}

#define LAUNCH(kernel)                             \
  cudaMemcpyToSymbol(state, &fresh, sizeof fresh); \
  kernel<<<1, THREADS>>>();                        \
  report(#kernel)

int main() {
  const State fresh{};
  LAUNCH(swap_lock);
  LAUNCH(unlock_inside_the_loop);
  LAUNCH(ticket_lock);
  LAUNCH(lock_in_one_bit);
  LAUNCH(semaphore);
  LAUNCH(library_semaphore);
  LAUNCH(calls_in_an_uneven_loop);
  LAUNCH(one_lock_for_each_warp);
  LAUNCH(chain_from_the_last_thread);
  LAUNCH(warps_take_roles);
  LAUNCH(whole_block_by_its_count);
  LAUNCH(lock_in_a_virtual_function);
}
