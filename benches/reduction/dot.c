// A dot product.
#include "bench.h"

void bench_main(long size) {
  int n = size;
  double *x = bench_values(n, 1), *y = bench_values(n, 2), sum, want = 0;
#pragma omp target data map(to : x[:n], y[:n])
  while (bench_repeat()) {
    sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += x[i] * y[i];
  }
  for (int i = 0; i < n; i++)
    want += x[i] * y[i];
  bench_expect(sum, want);
}
