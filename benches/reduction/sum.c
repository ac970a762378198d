// The sum of an array.
#include "bench.h"

void bench_main(long size) {
  int n = size;
  double *x = bench_values(n, 1), sum, want = 0;
#pragma omp target data map(to : x[:n])
  while (bench_repeat()) {
    sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += x[i];
  }
  for (int i = 0; i < n; i++)
    want += x[i];
  bench_expect(sum, want);
}
