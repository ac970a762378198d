// The limit for the dot products.
#include "reduce.h"

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

struct Product {
  const double *x, *y;
  __host__ __device__ double operator()(int i) const { return x[i] * y[i]; }
};

void bench_main(long size) {
  double *x = bench_values(size, 1), *y = bench_values(size, 2), want = 0;
  auto products = thrust::make_transform_iterator(thrust::counting_iterator<int>(0),
                                                  Product{to_device(x, size), to_device(y, size)});
  double sum = repeat_reduction<double>(products, size, cuda::std::plus<>{});
  for (long i = 0; i < size; i++)
    want += x[i] * y[i];
  bench_expect(sum, want);
}
