// Three statistics of two types in one pass.
#include "bench.h"

void bench_main(long size) {
  int n = size, high;
  double *x = bench_values(n, 1), sum, squares;
#pragma omp target data map(to : x[:n])
  while (bench_repeat()) {
    sum = squares = high = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum, squares, high)
    for (int i = 0; i < n; i++) {
      sum += x[i];
      squares += x[i] * x[i];
      high += x[i] > 11;
    }
  }
  for (int i = 0; i < n; i++) {
    sum -= x[i];
    squares -= x[i] * x[i];
    high -= x[i] > 11;
  }
  bench_expect(sum, 0);
  bench_expect(squares, 0);
  bench_expect(high, 0);
}
