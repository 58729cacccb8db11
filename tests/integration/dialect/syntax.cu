// More of what nvcc accepts: its pragmas, launches, built-in variables and templates.
#include <type_traits>

#include "check.h"

#define UNROLL #pragma unroll
#define NO_UNROLL #pragma unroll 1
#define PACKED \
  #pragma pack(push, 1)  // a comment
#define UNPACKED # pragma pack(pop)
#define QUIET #pragma GCC diagnostic ignored "-Wshadow"
#define QUOTED(pragma) #pragma
#define BLOCK(...) __VA_ARGS__

// clang-format off
QUIET
PACKED
struct Tight { char tag; int value; };
UNPACKED
static_assert(sizeof(Tight) == 5 && sizeof QUOTED(abc) == 4, "");

template <int Count>
__device__ int sums(int n) {
  int sum = 0;
  UNROLL
  for (int i = 0; i < 4; i++) sum += i;
  NO_UNROLL
  for (int i = 0; i < n; i++) sum += i;
  UNROLL 2
  for (int i = 0; i < n; i++) sum += i;
  UNROLL(Count)
  for (int i = 0; i < n; i++) sum += i;
  UNROLL
  sum += 100;
  BLOCK(
#pragma unroll 2
    for (int i = 0; i < n; i++) sum += i;
  )
  return sum;
}
// clang-format on

template <class T>
__device__ T never_called() {
  return warpSize;
}
constexpr int warpSize = 16;

template <class T>
__device__ T copy(const T& value) {
  return value;
}
__device__ unsigned volume(uint3 v) { return v.x * v.y * v.z; }

__global__ void places(unsigned* count, dim3 grid, dim3 block) {
  static_assert(std::is_same<decltype(threadIdx), const uint3>::value, "");
  static_assert(std::is_same<decltype(copy(gridDim)), dim3>::value, "");
  __shared__ uint3 all[3 * warpSize];
  auto mine = threadIdx;
  const auto [x, y, z] = blockIdx;
  const unsigned rank = mine.x + blockDim.x * (mine.y + blockDim.y * mine.z++);
  all[rank] = threadIdx;
  __syncthreads();
  const uint3 last = all[volume(blockDim) - 1], extent = grid;
  CHECK(last.x == block.x - 1 && last.y == block.y - 1 && last.z == block.z - 1);
  CHECK(x == blockIdx.x && y == blockIdx.y && z == blockIdx.z && mine.z == threadIdx.z + 1);
  CHECK(copy(gridDim).y == extent.y && volume(copy(gridDim)) == volume(grid));
  CHECK(dim3(threadIdx).y == copy(threadIdx.y) && (rank % 2 ? blockDim : gridDim).z < 3);
  atomicAdd(count, 1);
}

struct Later;
template <int N>
struct Row {
  using Cell = short;
  template <class T>
  struct Of {
    using type = T;
  };
  template <int Step>
  __device__ int step(int from) const {
    return N + Step + from;
  }
  template <int A, int B>
  static __device__ int both(int a, int b) {
    return A * a + B * b;
  }
  __device__ int inherited(int x) const { return x + N; }
};

template <int N>
struct Wide : Row<N> {
  typename Row<N>::Of<int>::type cell;
  const Later* later;
  __device__ int read() const { return this->later->value + inherited(N); }
};

template <int N>
__device__ int peek(const Later* all, const Later& one) {
  return N * all->value + all[1].value + one.twice() + (all + 1)->value + int(one.value);
}

struct Later {
  int value;
  __device__ int twice() const { return 2 * value; }
};

struct Money {
  int cents;
};
namespace bank {
template <class T>
__device__ T doubled(T amount) {
  return amount + amount;
}
__device__ Money operator+(Money a, Money b) { return {a.cents + b.cents + 1}; }
}  // namespace bank

// Both calls are read where they stand, as with nvcc, whatever else is repaired.
__device__ int which(double) { return 1; }
template <class T>
__device__ int chosen(T x) {
  return which(x);
}
__device__ int which(int) { return 2; }

__device__ int declared(int);
template <class T>
__device__ T declared_template(T);
int declared(int x) {
  __syncthreads();
  return __popc(x);
}
template <class T>
T declared_template(T x) {
  return x + threadIdx.x;
}

template <int N>
__global__ void templates(int n) {
  Row<N> row, *pointer = &row;
  CHECK(row.step<2>(1) == N + 3 && pointer->step<N>(0) == 2 * N);
  CHECK(sizeof(Row<N>::Cell) == 2 && Row<N>::Cell(65537) == 1);
  const Later two[] = {{3}, {40}};
  Wide<N> wide;
  wide.later = two;
  CHECK(wide.read() == 3 + 2 * N && peek<N>(two, two[0]) == 3 * N + 89);
  CHECK(bank::doubled(Money{4}).cents == 9 && chosen(1) == 1);
  CHECK(declared(7) == 3 && declared_template(4) == 4);
  CHECK(sums<N>(n) == 6 + 4 * 10 + 100 && warpSize == 16);
}

#define BOTH __host__ __device__
#define ON_DEVICE __device__
#define ANYWHERE [=] BOTH

int on_host(int x) { return x; }
BOTH int inner(int x) { return on_host(x) + 1; }
BOTH int middle(int x) { return inner(x) + 1; }
extern "C" BOTH int outer(int x) { return middle(x) + inner(x); }

template <class F>
constexpr int kind(const F&) {
  return __nv_is_extended_device_lambda_closure_type(F) +
         10 * __nv_is_extended_host_device_lambda_closure_type(F) +
         100 * __nv_is_extended_device_lambda_with_preserved_return_type(F);
}

template <class F>
__global__ void call(F f) {
  CHECK(kind(f) == 1 && f(6) == 42);
}

int main(int one, char**) {
  unsigned* count;
  cudaMallocManaged(&count, sizeof *count);
  *count = 0;
  cudaStream_t stream = nullptr;
  places<<<{2, 3}, {4, 5, 2}>>>(count, dim3(2, 3), dim3(4, 5, 2));
  places<<<{}, {3u}, {}, {stream}>>>(count, 1, 3);
  templates<3><<<1, 1>>>(4 + one);

  const int seven = 6 + one;
  const auto generic = [=] ON_DEVICE(auto x) { return x * seven; };
  call<<<1, 1>>>(generic);
  CHECK(kind([] __device__(int) -> int { return 0; }) == 101 && kind(ANYWHERE(int){}) == 10);
  CHECK(kind([](int) {}) == 0 && kind(one) == 0 && kind([] __host__() {}) == 0);

  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  CHECK(properties.warpSize == 32);

  const int status = cudaDeviceSynchronize();
  const uint3 whole = dim3(2, 3);
  CHECK(*count == 243 && whole.y == 3 && whole.z == 1 && outer(1) == 5);
  printf("done %d\n", status);
}
