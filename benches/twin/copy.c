// The loop of reduction/sum.c and reduction/max.c, storing each term.
#include "bench.h"

void bench_main(long size) {
  int n = size;
  double *x = bench_values(n, 1), *z = bench_output(n);
#pragma omp target data map(to : x[:n]) map(tofrom : z[:n])
  while (bench_repeat()) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      z[i] = x[i];
  }
  for (int i = 0; i < n; i++)
    bench_expect(z[i], x[i]);
}
