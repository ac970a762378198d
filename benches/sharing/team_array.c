// A team's local array of fixed length, shared with its parallel regions. The size is the number of
// tiles.
#include "bench.h"

enum { width = 96 };

void bench_main(long size) {
  int tiles = size, n = tiles * width;
  double *x = bench_values(n, 1), *z = bench_output(n);
#pragma omp target data map(to : x[:n]) map(tofrom : z[:n])
  while (bench_repeat()) {
#pragma omp target teams distribute
    for (int tile = 0; tile < tiles; tile++) {
      double scratch[width];
#pragma omp parallel for
      for (int i = 0; i < width; i++)
        scratch[i] = x[tile * width + i];
#pragma omp parallel for
      for (int i = 0; i < width; i++)
        z[tile * width + i] = scratch[i] - scratch[width - 1 - i];
    }
  }
  for (int i = 0; i < n; i++)
    bench_expect(z[i], x[i] - x[i - i % width + width - 1 - i % width]);
}
