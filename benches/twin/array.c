// The loop of reduction/array.c, storing the sum of its four terms.
#include "bench.h"

void bench_main(long size) {
  int n = (size + 3) / 4;
  double *x = bench_values(4 * n, 1), *z = bench_output(n);
#pragma omp target data map(to : x[:4 * n]) map(tofrom : z[:n])
  while (bench_repeat()) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      z[i] = x[4 * i] + x[4 * i + 1] + x[4 * i + 2] + x[4 * i + 3];
  }
  for (int i = 0; i < n; i++)
    bench_expect(z[i], x[4 * i] + x[4 * i + 1] + x[4 * i + 2] + x[4 * i + 3]);
}
