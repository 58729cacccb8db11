// Thrust's algorithms, from the host and inside a kernel.
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/equal.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/fill.h>
#include <thrust/find.h>
#include <thrust/gather.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/mismatch.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/swap.h>
#include <thrust/unique.h>

#include <cstdio>

// Lists are written as numbers, with a digit for each element.
__host__ __device__ long digits(const int* first, const int* last) {
  long number = 0;
  while (first != last) number = number * 10 + *first++;
  return number;
}

__host__ __device__ int* spell(int* first, long number, int count = 6) {
  for (int i = count - 1; i >= 0; --i, number /= 10) first[i] = number % 10;
  return first;
}

#define EXPECT(...) \
  if (!(__VA_ARGS__)) return __LINE__

// Returns the first line that fails, or 0.
template <class Policy>
__host__ __device__ int algorithms(Policy on, int* memory) {
  int *a = memory, *b = a + 12, *x = b + 12, *y = x + 12, *out = y + 12, *out2 = out + 12;
  int* const end = a + 6;

  spell(a, 122357);
  EXPECT(digits(out, thrust::adjacent_difference(on, a, end, out)) == 110122);
  EXPECT(thrust::binary_search(on, a, end, 5) && !thrust::binary_search(on, a, end, 4));
  EXPECT(thrust::lower_bound(on, a, end, 2) == a + 1 &&
         thrust::upper_bound(on, a, end, 2) == a + 3);
  auto range = thrust::equal_range(on, a, end, 2);
  EXPECT(range.first == a + 1 && range.second == a + 3);
  EXPECT(digits(b, thrust::copy(on, a, end, b)) == 122357 && thrust::equal(on, a, end, b));
  EXPECT(thrust::count(on, a, end, 2) == 2 && thrust::find(on, a, end, 5) == a + 4);
  b[4] = 0;
  EXPECT(thrust::mismatch(on, a, end, b).first == a + 4 && !thrust::equal(on, a, end, b));
  EXPECT(thrust::is_sorted(on, a, end) && thrust::is_sorted_until(on, b, b + 6) == b + 4);
  EXPECT(thrust::reduce(on, a, end) == 20 && thrust::max_element(on, a, end) == a + 5);
  EXPECT(thrust::inner_product(on, a, end, thrust::make_counting_iterator(0), 0) == 70);
  EXPECT(thrust::inner_product(on, a, end, thrust::make_constant_iterator(2), 0) == 40);

  thrust::fill(on, x, x + 6, 1);
  EXPECT(digits(out, thrust::inclusive_scan(on, x, x + 6, out)) == 123456);
  EXPECT(digits(out, thrust::exclusive_scan(on, x, x + 6, out, 2)) == 234567);
  EXPECT(digits(out, thrust::inclusive_scan_by_key(on, a, end, x, out)) == 112111);
  EXPECT(digits(out, thrust::exclusive_scan_by_key(on, a, end, x, out, 3)) == 334333);
  auto ends = thrust::reduce_by_key(on, a, end, x, out, out2);
  EXPECT(digits(out, ends.first) == 12357 && digits(out2, ends.second) == 12111);

  spell(x, 501234);
  EXPECT(digits(out, thrust::gather(on, x, x + 6, a, out)) == 712235);
  thrust::scatter(on, a, end, x, out);
  EXPECT(digits(out, out + 6) == 223571);
  EXPECT(digits(out, thrust::remove_copy(on, a, end, out, 2)) == 1357);
  EXPECT(digits(out, thrust::replace_copy(on, a, end, out, 2, 9)) == 199357);
  EXPECT(digits(out, thrust::reverse_copy(on, a, end, out)) == 753221);
  thrust::replace(on, out, out + 6, 7, 2);
  thrust::reverse(on, out, out + 6);
  EXPECT(digits(out, out + 6) == 122352 && digits(out, thrust::remove(on, out, out + 6, 2)) == 135);

  spell(b, 2245, 4), spell(x, 111111), spell(y, 2222, 4);
  EXPECT(digits(out, thrust::set_difference(on, a, end, b, b + 4, out)) == 137);
  EXPECT(digits(out, thrust::set_intersection(on, a, end, b, b + 4, out)) == 225);
  EXPECT(digits(out, thrust::set_symmetric_difference(on, a, end, b, b + 4, out)) == 1347);
  EXPECT(digits(out, thrust::set_union(on, a, end, b, b + 4, out)) == 1223457);
  ends = thrust::set_difference_by_key(on, a, end, b, b + 4, x, y, out, out2);
  EXPECT(digits(out, ends.first) == 137 && digits(out2, ends.second) == 111);
  ends = thrust::set_intersection_by_key(on, a, end, b, b + 4, x, out, out2);
  EXPECT(digits(out, ends.first) == 225 && digits(out2, ends.second) == 111);
  ends = thrust::set_symmetric_difference_by_key(on, a, end, b, b + 4, x, y, out, out2);
  EXPECT(digits(out, ends.first) == 1347 && digits(out2, ends.second) == 1121);
  ends = thrust::set_union_by_key(on, a, end, b, b + 4, x, y, out, out2);
  EXPECT(digits(out, ends.first) == 1223457 && digits(out2, ends.second) == 1111211);

  thrust::sort(on, spell(a, 527231), end);
  thrust::stable_sort(on, spell(b, 527231), b + 6, thrust::greater<int>());
  EXPECT(digits(a, end) == 122357 && digits(b, b + 6) == 753221);
  thrust::swap_ranges(on, a, end, b);
  EXPECT(digits(a, thrust::unique(on, a, end)) == 75321 && digits(b, b + 6) == 122357);
  thrust::sequence(on, x, x + 6, 1);
  thrust::sort_by_key(on, spell(a, 547231), end, x);
  EXPECT(digits(a, end) == 123457 && digits(x, x + 6) == 645213);
  thrust::stable_sort_by_key(on, spell(a, 212121), end, spell(x, 123456));
  EXPECT(digits(a, end) == 111222 && digits(x, x + 6) == 246135);
  ends = thrust::unique_by_key(on, a, end, x);
  EXPECT(digits(a, ends.first) == 12 && digits(x, ends.second) == 21);
  return 0;
}

void report(const char* name, int line) {
  printf(line ? "%s failed at line %d\n" : "%s ok\n", name, line);
}

__global__ void sequential(int* memory, int* line) { *line = algorithms(thrust::seq, memory); }
__global__ void device(int* memory, int* line) { *line = algorithms(thrust::device, memory); }

int main() {
  int *memory, *line;
  cudaMallocManaged(&memory, 72 * sizeof(int));
  cudaMallocManaged(&line, sizeof(int));
  report("from_host", algorithms(thrust::device, memory));
  for (auto kernel : {sequential, device}) {
    *line = -1;
    kernel<<<1, 1>>>(memory, line);
    cudaDeviceSynchronize();
    report(kernel == sequential ? "sequential" : "device", *line);
  }
}
