// A sparse matrix in compressed rows times a vector, with a thread for each row of 4 to 35 entries.
// The size is the number of rows.
#include "bench.h"

void bench_main(long size) {
  int n = size, *starts = bench_indices(n + 1, 32, 1);
  starts[0] = 0;
  for (int row = 0; row < n; row++)
    starts[row + 1] += starts[row] + 4;
  int entries = starts[n], *columns = bench_indices(entries, n, 2);
  double *a = bench_values(entries, 3), *x = bench_values(n, 4), *y = bench_output(n);
#pragma omp target data map(to : starts[:n + 1], columns[:entries], a[:entries], x[:n]) \
    map(tofrom : y[:n])
  while (bench_repeat()) {
#pragma omp target teams distribute parallel for
    for (int row = 0; row < n; row++) {
      double sum = 0;
      for (int entry = starts[row]; entry < starts[row + 1]; entry++)
        sum += a[entry] * x[columns[entry]];
      y[row] = sum;
    }
  }
  for (int row = 0; row < n; row++) {
    double want = 0;
    for (int entry = starts[row]; entry < starts[row + 1]; entry++)
      want += a[entry] * x[columns[entry]];
    bench_expect(y[row], want);
  }
}
