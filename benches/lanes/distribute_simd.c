// A triad as `distribute simd`. The twin is a combined loop.
#include "bench.h"

void bench_main(long size) {
  int n = size;
  double *x = bench_values(n, 1), *y = bench_values(n, 2), *z = bench_output(n);
#pragma omp target data map(to : x[:n], y[:n]) map(tofrom : z[:n])
  while (bench_repeat()) {
#ifdef TWIN
#pragma omp target teams distribute parallel for
#else
#pragma omp target teams distribute simd
#endif
    for (int i = 0; i < n; i++)
      z[i] = 3 * x[i] + y[i];
  }
  for (int i = 0; i < n; i++)
    bench_expect(z[i] - y[i], 3 * x[i]);
}
