// A dense matrix times a vector, with a team for each row. The size is the number of rows.
#include "bench.h"

void bench_main(long size) {
  int rows = size, columns = 300;
  double *a = bench_values(rows * columns, 1), *x = bench_values(columns, 2);
  double *y = bench_output(rows);
#pragma omp target data map(to : a[:rows * columns], x[:columns]) map(tofrom : y[:rows])
  while (bench_repeat()) {
#pragma omp target teams distribute
    for (int row = 0; row < rows; row++) {
      double sum = 0;
#pragma omp parallel for reduction(+ : sum)
      for (int column = 0; column < columns; column++)
        sum += a[row * columns + column] * x[column];
      y[row] = sum;
    }
  }
  for (int row = 0; row < rows; row++) {
    double want = 0;
    for (int column = 0; column < columns; column++)
      want += a[row * columns + column] * x[column];
    bench_expect(y[row], want);
  }
}
