// A reduction into an array: the total of each component of a list of vectors.
#include "bench.h"

enum { PARTS = 4 };

void bench_main(long size) {
  int n = (size + PARTS - 1) / PARTS;
  double *x = bench_values(PARTS * n, 1), sums[PARTS];
#pragma omp target data map(to : x[:PARTS * n])
  while (bench_repeat()) {
    for (int part = 0; part < PARTS; part++)
      sums[part] = 0;
#pragma omp target teams distribute parallel for reduction(+ : sums)
    for (int i = 0; i < n; i++)
      for (int part = 0; part < PARTS; part++)
        sums[part] += x[PARTS * i + part];
  }
  for (int part = 0; part < PARTS; part++) {
    double want = 0;
    for (int i = 0; i < n; i++)
      want += x[PARTS * i + part];
    bench_expect(sums[part], want);
  }
}
