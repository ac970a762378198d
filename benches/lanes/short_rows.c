// A region for each row of LENGTH elements. The twin is a combined loop with a warp for each row.
#include "bench.h"

void bench_main(long size) {
  // The compiler is not to know the length.
  int columns = LENGTH + (size < 0), rows = size / columns + 1, n = rows * columns;
  double *x = bench_values(n, 1), *factors = bench_values(rows, 2), *z = bench_output(n);
#pragma omp target data map(to : x[:n], factors[:rows]) map(tofrom : z[:n])
  while (bench_repeat()) {
#ifdef TWIN
#ifdef __GFX9__
    enum { lanes = 64 };
#else
    enum { lanes = 32 };
#endif
#pragma omp target teams distribute parallel for
    for (int thread = 0; thread < rows * lanes; thread++)
      for (int row = thread / lanes, column = thread % lanes; column < columns; column += lanes)
#else
#pragma omp target teams distribute
    for (int row = 0; row < rows; row++)
#pragma omp parallel for
      for (int column = 0; column < columns; column++)
#endif
        z[row * columns + column] = factors[row] * x[row * columns + column];
  }
  for (int i = 0; i < n; i++)
    bench_expect(z[i], factors[i / columns] * x[i]);
}
