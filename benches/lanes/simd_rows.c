// The sum of each row of LENGTH elements, as a `simd` loop. The twin has a team for each row.
#include "bench.h"

void bench_main(long size) {
  // The compiler is not to know the length.
  int columns = LENGTH + (size < 0), rows = size / columns + 1, n = rows * columns;
  double *a = bench_values(n, 1), *y = bench_output(rows);
#pragma omp target data map(to : a[:n]) map(tofrom : y[:rows])
  while (bench_repeat()) {
#ifdef TWIN
#pragma omp target teams distribute
#else
#pragma omp target teams distribute parallel for
#endif
    for (int row = 0; row < rows; row++) {
      double sum = 0;
#ifdef TWIN
#pragma omp parallel for reduction(+ : sum)
#else
#pragma omp simd reduction(+ : sum)
#endif
      for (int column = 0; column < columns; column++)
        sum += a[row * columns + column];
      y[row] = sum;
    }
  }
  for (int i = 0; i < n; i++)
    y[i / columns] -= a[i];
  for (int row = 0; row < rows; row++)
    bench_expect(y[row], 0);
}
