// A parallel loop with a reduction inside a combined loop.
#include "bench.h"

void bench_main(long size) {
  int n = size, parts = 8;
  double *x = bench_values(n * parts, 1), *norms = bench_output(n);
#pragma omp target data map(to : x[:n * parts]) map(tofrom : norms[:n])
  while (bench_repeat()) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++) {
      double sum = 0;
#pragma omp parallel for reduction(+ : sum)
      for (int part = 0; part < parts; part++)
        sum += x[part * n + i] * x[part * n + i];
      norms[i] = sum;
    }
  }
  for (int i = 0; i < n; i++) {
    double want = 0;
    for (int part = 0; part < parts; part++)
      want += x[part * n + i] * x[part * n + i];
    bench_expect(norms[i], want);
  }
}
