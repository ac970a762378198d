// Two dependent reductions for each row: its largest element, then the squared distances from that.
// The size is the number of rows.
#include "bench.h"

void bench_main(long size) {
  int rows = size, columns = 1000;
  double *a = bench_values(rows * columns, 1), *spread = bench_output(rows);
  for (int row = 0; row < rows; row++)
    a[row * columns + row % columns] = 16 + row % 5;
#pragma omp target data map(to : a[:rows * columns]) map(tofrom : spread[:rows])
  while (bench_repeat()) {
#pragma omp target teams distribute
    for (int row = 0; row < rows; row++) {
      double *line = a + row * columns, top = 0, sum = 0;
#pragma omp parallel for reduction(max : top)
      for (int column = 0; column < columns; column++)
        top = line[column] > top ? line[column] : top;
#pragma omp parallel for reduction(+ : sum)
      for (int column = 0; column < columns; column++)
        sum += (top - line[column]) * (top - line[column]);
      spread[row] = sum;
    }
  }
  for (int row = 0; row < rows; row++) {
    double *line = a + row * columns, top = 16 + row % 5, want = 0;
    for (int column = 0; column < columns; column++)
      want += (top - line[column]) * (top - line[column]);
    bench_expect(spread[row], want);
  }
}
