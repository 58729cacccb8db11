// Instructions whose meaning is an effect on a block, and so not a function of their operands.
#include "check.h"

#define SPECIAL(bits, letter, name)                                       \
  ({                                                                      \
    uint##bits##_t value;                                                 \
    asm volatile("mov.u" #bits " %0, %%" #name ";" : "=" #letter(value)); \
    value;                                                                \
  })
#define WORD(name) SPECIAL(32, r, name)

__global__ void special_registers() {
  CHECK(WORD(tid.x) == threadIdx.x && WORD(tid.y) == threadIdx.y && WORD(tid.z) == threadIdx.z);
  CHECK(WORD(ntid.x) == 8 && WORD(ntid.y) == 4 && WORD(ntid.z) == 3);
  CHECK(WORD(ctaid.x) == blockIdx.x && WORD(ctaid.y) == blockIdx.y && WORD(ctaid.z) == blockIdx.z);
  CHECK(WORD(nctaid.x) == 1 && WORD(nctaid.y) == 2 && WORD(nctaid.z) == 3);
  const unsigned self = 1u << (threadIdx.x + 8 * threadIdx.y);
  CHECK(1u << WORD(laneid) == self && WORD(warpid) == threadIdx.z && WORD(nwarpid) == 64);
  CHECK(WORD(lanemask_eq) == self && WORD(lanemask_lt) == self - 1);
  CHECK(WORD(lanemask_le) == 2 * self - 1 && WORD(lanemask_ge) == -self);
  CHECK(WORD(lanemask_gt) == -2 * self);
  CHECK(WORD(dynamic_smem_size) == 256 && WORD(total_smem_size) >= 256);
  unsigned lanes;
  asm("mov.u32 %0, WARP_SZ;" : "=r"(lanes));
  CHECK(lanes == 32);

  const uint64_t cycles = SPECIAL(64, l, clock64), time = SPECIAL(64, l, globaltimer);
  asm volatile("nanosleep.u32 200;");
  CHECK(WORD(clock) != uint32_t(cycles) && WORD(clock_hi) - uint32_t(cycles >> 32) <= 1);
  CHECK(WORD(globaltimer_lo) != uint32_t(time) && WORD(globaltimer_hi) - uint32_t(time >> 32) <= 1);
  atomicAdd(&finished, 1);
}

// Every thread writes a round's number, and must see it in another warp's slot after the barrier.
#define EXCHANGE(other, ...)    \
  slots[t] = ++round;           \
  __VA_ARGS__;                  \
  CHECK(slots[other] == round); \
  __VA_ARGS__

#define BARRIERS(bar)                                                                           \
  EXCHANGE(255 - t, asm volatile(#bar ".sync 0;"));                                             \
  if (t < 96) {                                                                                 \
    EXCHANGE(95 - t, asm volatile(#bar ".sync 1, 96;"));                                        \
  } else if (t >= 128) {                                                                        \
    EXCHANGE(t ^ 64, asm volatile(#bar ".sync %0, %1;" ::"r"(2), "r"(128)));                    \
  }                                                                                             \
  __syncthreads();                                                                              \
  round = 10;                                                                                   \
  if (t >= 192) {                                                                               \
    slots[t] = -t;                                                                              \
    asm volatile(#bar ".arrive 3, 128;");                                                       \
  } else if (t < 64) {                                                                          \
    asm volatile(#bar ".sync 3, 128;");                                                         \
    CHECK(slots[t + 192] == -t - 192);                                                          \
  }                                                                                             \
  asm volatile("{ .reg .pred p, q; setp.lt.s32 p, %3, 70;" #bar ".red.popc.u32 %0, 0, !p;" #bar \
               ".red.and.pred q, 0, p; selp.u32 %1, 1, 0, q;" #bar                              \
               ".red.or.pred q, 0, p; selp.u32 %2, 1, 0, q; }"                                  \
               : "=r"(count), "=r"(all), "=r"(any)                                              \
               : "r"(t));                                                                       \
  CHECK(count == 256 - 70 && !all && any)

__global__ void barriers() {
  __shared__ int slots[256];
  const int t = threadIdx.x;
  int round = 0, count, all, any;
  BARRIERS(bar);
  BARRIERS(barrier);
  EXCHANGE(t ^ 1, asm volatile("bar.warp.sync 0xffffffff;"));
  if (t >= 160) {
    EXCHANGE(415 - t, __barrier_sync_count(4, 96));
  }

  // The simulator has no caches, so this shows only that a message passes; see the test of fences.
  __shared__ volatile int message, ready;
  if (t == 0) message = ready = 0;
  __syncthreads();
  if (t == 255) {
    message = 42;
    asm volatile("membar.cta;");
    ready = 1;
  } else if (t < 64) {
    while (!ready) asm volatile("nanosleep.u32 %0;" ::"r"(20));
    asm volatile("fence.acq_rel.cta;");
    CHECK(message == 42);
  }
  atomicAdd(&finished, 1);
}

__constant__ int constant = 77;
__device__ uint4 source[64];

__global__ void addresses() {
  __shared__ int slots[64];
  const int t = threadIdx.x;
  int own[2] = {t, -t}, a, b, c, d;
  slots[t] = 3 * t;
  source[t].x = 5 * t;
  asm volatile(
      "{ .reg .u64 p; .reg .u32 q;"
      "cvta.to.shared.u64 p, %4; cvt.u32.u64 q, p; ld.shared.s32 %0, [q + -4];"
      "cvta.to.local.u64 p, %5; cvta.local.u64 p, p; ld.s32 %1, [p+4];"
      "cvta.to.global.u64 p, %6; ld.global.s32 %2, [p];"
      "cvta.to.const.u64 p, %7; ld.const.s32 %3, [p]; }"
      : "=r"(a), "=r"(b), "=r"(c), "=r"(d)
      : "l"(slots + t + 1), "l"(own), "l"(source + t), "l"(&constant)
      : "memory");
  CHECK(a == 3 * t && b == -t && c == 5 * t && d == 77);
  int* generic;
  asm("cvta.shared.u64 %0, %1;" : "=l"(generic) : "l"(__cvta_generic_to_shared(slots + t)));
  CHECK(generic == slots + t);

  const void* pointers[] = {source, slots, own};
  asm("{ .reg .pred p; isspacep.global p, %3; selp.u32 %0, 1, 0, p; isspacep.shared p, %3;"
      "selp.u32 %1, 1, 0, p; isspacep.local p, %3; selp.u32 %2, 1, 0, p; }"
      : "=r"(a), "=r"(b), "=r"(c)
      : "l"(pointers[t % 3]));
  CHECK(a == (t % 3 == 0) && b == (t % 3 == 1) && c == (t % 3 == 2));
  atomicAdd(&finished, 1);
}

// The copy must bring `filled` bytes, clear the rest of `size`, and touch nothing else.
#define COPY(text, size, filled, from)                                                             \
  tile[t] = {~0u, ~0u, ~0u, ~0u};                                                                  \
  asm volatile("{ .reg .pred p; setp.eq.u32 p, %2, 0;" text "}" ::"r"(to), "l"(from), "r"(filled), \
               "l"(policy));                                                                       \
  asm volatile("cp.async.commit_group; cp.async.wait_group 0; cp.async.wait_all;");                \
  for (int i = 0; i < 16; ++i) CHECK(bytes[i] == (i < filled ? t + i : i < size ? 0 : 255))

__global__ void copies() {
  __shared__ uint4 tile[64];
  const int t = threadIdx.x;
  const unsigned to = __cvta_generic_to_shared(tile + t);
  const auto* bytes = reinterpret_cast<unsigned char*>(tile + t);
  for (int i = 0; i < 16; ++i) reinterpret_cast<char*>(source + t)[i] = t + i;

  uint64_t policy;
  asm volatile(
      "createpolicy.range.L2::evict_last.b64 %0, [%1], 64, 128; createpolicy.cvt.L2.b64 %0, %0;"
      "createpolicy.fractional.L2::evict_first.b64 %0, 1.0; prefetch.global.L2 [%1];"
      "prefetch.global.L2::evict_last [%1]; prefetchu.L1 [%1]; pmevent 1;"
      "applypriority.global.L2::evict_normal [%1], 128; griddepcontrol.wait;"
      : "=l"(policy)
      : "l"(source)
      : "memory");
  COPY("cp.async.ca.shared.global [%0], [%1], 4;", 4, 4, source + t);
  COPY("cp.async.ca.shared::cta.global.L2::128B [%0], [%1], 8;", 8, 8, source + t);
  COPY("cp.async.cg.shared.global [%0], [%1], 16, %2;", 16, t % 17, source + t);
  COPY("cp.async.cg.shared.global [%0], [%1], 16, p;", 16, t % 2 * 16, t % 2 ? source + t : 0);
  COPY("cp.async.cg.shared.global.L2::cache_hint [%0], [%1], 16, %3;", 16, 16, source + t);
  COPY("cp.async.ca.shared.global.L2::cache_hint [%0], [%1], 8, %2, %3;", 8, t % 9, source + t);
  asm volatile("discard.global.L2 [%0], 128;" ::"l"(source));
  atomicAdd(&finished, 1);
}

// Element (row, column) of tile n is 64 n + 8 row + column, and rows are stored in reverse.
__global__ void tiles() {
  __shared__ __align__(16) unsigned short in[2][32][8], out[2][32][8];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  for (int column = 0; column < 8; ++column)
    in[warp][31 - lane][column] = 256 * warp + 8 * lane + column;
  const unsigned from = __cvta_generic_to_shared(in[warp][31 - lane]);
  const unsigned to = __cvta_generic_to_shared(out[warp][lane]);
  __syncwarp();

  unsigned x[4], y[2], z;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
               : "r"(from));
  asm volatile("ldmatrix.sync.aligned.x2.trans.m8n8.shared.b16 {%0, %1}, [%2];"
               : "=r"(y[0]), "=r"(y[1])
               : "r"(from));
  asm volatile("ldmatrix.sync.aligned.m8n8.x1.b16 {%0}, [%1];"
               : "=r"(z)
               : "l"(in[warp][31 - lane]));
  for (int n = 0; n < 4; ++n) {
    const unsigned plain = 256 * warp + 64 * n + 2 * lane,
                   turned = 256 * warp + 64 * n + 16 * (lane % 4) + lane / 4;
    CHECK(x[n] == (plain | (plain + 1) << 16) && z == x[0]);
    CHECK(n >= 2 || y[n] == (turned | (turned + 8) << 16));
  }

  asm volatile("stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1, %2, %3, %4};" ::"r"(to), "r"(0),
               "r"(0), "r"(x[2]), "r"(x[3])
               : "memory");
  asm volatile("stmatrix.sync.aligned.m8n8.x2.trans.shared.b16 [%0], {%1, %2};" ::"r"(to),
               "r"(y[0]), "r"(y[1])
               : "memory");
  __syncwarp();
  for (int column = 0; column < 8; ++column)
    CHECK(out[warp][lane][column] == 256 * warp + 8 * lane + column);
  atomicAdd(&finished, 1);
}

// Half of the threads drop out after one phase, and one arrival in each phase is that of a copy.
__global__ void mbarriers() {
  __shared__ uint64_t word;
  __shared__ int slots[128];
  const int t = threadIdx.x;
  const unsigned at = __cvta_generic_to_shared(&word);
  if (t == 0) asm volatile("mbarrier.init.shared.b64 [%0], 129;" ::"r"(at));
  __syncthreads();
  uint64_t token;
  unsigned passed, pending;
  for (int round = 0; round < (t & 1 ? 1 : 2); ++round) {
    slots[t ^ round << 6] = round + 1;
    asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(at));
    if (t == 0) asm volatile("cp.async.mbarrier.arrive.noinc.b64 [%0];" ::"l"(&word));
    if (t & 1) {
      asm volatile("mbarrier.arrive_drop.shared.b64 _, [%0];" ::"r"(at) : "memory");
      return;
    }
    asm volatile("mbarrier.arrive.shared::cta.b64 %0, [%1];" : "=l"(token) : "r"(at) : "memory");
    do {
      asm volatile(
          "{ .reg .pred p; mbarrier.test_wait.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
          : "=r"(passed)
          : "r"(at), "l"(token)
          : "memory");
    } while (!passed);
    CHECK(round ? slots[t] == 2 : slots[127 - t] == 1);
  }
  asm volatile(
      "{ .reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], 1; selp.u32 %0, 1, 0, p; }"
      : "=r"(passed)
      : "r"(at));
  CHECK(passed);
  __syncthreads();
  if (t == 0) {
    asm volatile("mbarrier.arrive.noComplete.shared.b64 %0, [%1], 5;" : "=l"(token) : "r"(at));
    asm volatile("mbarrier.pending_count.b64 %0, %1;" : "=r"(pending) : "l"(token));
    asm volatile("mbarrier.inval.shared.b64 [%0];" ::"r"(at));
    CHECK(pending == 65);
  }
  atomicAdd(&finished, 1);
}

__device__ __forceinline__ void leave_if(bool leaves) {
  if (leaves) asm volatile("exit;");
}

// Some lanes of each wave end, and then one whole block.
__global__ void exits() {
  leave_if(threadIdx.x % 4 == 1);
  __syncthreads();
  leave_if(blockIdx.x == 1);
  atomicAdd(&finished, 1);
}

__global__ void stop(char how) {
  if (how == 't') asm volatile("trap;");
  if (how == 'b') asm volatile("brkpt;");
}

int main(int count, char** arguments) {
  stop<<<1, 1>>>(count > 1 ? arguments[1][0] : 0);
  special_registers<<<dim3(1, 2, 3), dim3(8, 4, 3), 256>>>();
  report("special_registers");
  barriers<<<3, 256>>>();
  report("barriers");
  addresses<<<1, 64>>>();
  report("addresses");
  copies<<<1, 64>>>();
  report("copies");
  tiles<<<1, 64>>>();
  report("tiles");
  mbarriers<<<2, 128>>>();
  report("mbarriers");
  exits<<<2, 128>>>();
  report("exits");
}
