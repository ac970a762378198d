// Rows shared among teams, and columns among threads.
#include "bench.h"

void bench_main(long size) {
  int columns = size < 1024 ? size : 1024, rows = size / columns, n = rows * columns;
  double *x = bench_values(n, 1), *y = bench_values(n, 2), *z = bench_output(n);
#pragma omp target data map(to : x[:n], y[:n]) map(tofrom : z[:n])
  while (bench_repeat()) {
#pragma omp target teams distribute
    for (int row = 0; row < rows; row++) {
#pragma omp parallel for
      for (int column = 0; column < columns; column++)
        z[row * columns + column] = 3 * x[row * columns + column] + y[row * columns + column];
    }
  }
  for (long i = 0; i < n; i++)
    bench_expect(z[i], 3 * x[i] + y[i]);
}
