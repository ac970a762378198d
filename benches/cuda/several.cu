// The limit for reduction/several.c.
#include "reduce.h"

#include <thrust/iterator/transform_iterator.h>

struct Statistics {
  double sum, squares;
  int high;
  __host__ __device__ Statistics operator+(const Statistics &other) const {
    return {sum + other.sum, squares + other.squares, high + other.high};
  }
};

struct Measure {
  __host__ __device__ Statistics operator()(double x) const { return {x, x * x, x > 11}; }
};

void bench_main(long size) {
  double *x = bench_values(size, 1);
  auto terms = thrust::make_transform_iterator(to_device(x, size), Measure{});
  Statistics got = repeat_reduction<Statistics>(terms, size, cuda::std::plus<>{}), want{};
  for (long i = 0; i < size; i++)
    want = want + Measure{}(x[i]);
  bench_expect(got.sum, want.sum);
  bench_expect(got.squares, want.squares);
  bench_expect(got.high, want.high);
}
