// The largest element of an array.
#include "bench.h"

void bench_main(long size) {
  int n = size;
  double *x = bench_values(n, 1), largest;
  x[n / 3] = 99;
#pragma omp target data map(to : x[:n])
  while (bench_repeat()) {
    largest = 0;
#pragma omp target teams distribute parallel for reduction(max : largest)
    for (int i = 0; i < n; i++)
      largest = x[i] > largest ? x[i] : largest;
  }
  bench_expect(largest, 99);
}
