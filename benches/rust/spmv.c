// A sparse matrix with 20 to 200 entries in a row, times a vector: as a Rust kernel with a worker
// for each row, or else in OpenMP with a thread or a team for each. The size is the number of rows.
#include "bench.h"
#include "rust/launch.h"

void bench_main(long size) {
  int n = size, *starts = bench_indices(n + 1, 181, 1);
  starts[0] = 0;
  for (int row = 0; row < n; row++)
    starts[row + 1] += starts[row] + 20;
  int entries = starts[n], *columns = bench_indices(entries, n, 2);
  double *a = bench_values(entries, 3), *x = bench_values(n, 4), *y = bench_output(n);
#pragma omp target data map(to : starts[:n + 1], columns[:entries], a[:entries], x[:n]) \
    map(tofrom : y[:n])
  while (bench_repeat()) {
#ifdef RUST
    struct rust_argument arguments[] = {buffer(starts, n + 1), buffer(columns, entries),
                                        buffer(a, entries), buffer(x, n), buffer(y, n)};
    launch_spmv(openmp_shape(32L * n), arguments);
#else
#ifdef TEAM_FOR_EACH_ROW
#pragma omp target teams distribute
#else
#pragma omp target teams distribute parallel for
#endif
    for (int row = 0; row < n; row++) {
      double sum = 0;
#ifdef TEAM_FOR_EACH_ROW
#pragma omp parallel for reduction(+ : sum)
#endif
      for (int entry = starts[row]; entry < starts[row + 1]; entry++)
        sum += a[entry] * x[columns[entry]];
      y[row] = sum;
    }
#endif
  }
  for (int row = 0; row < n; row++) {
    double want = 0;
    for (int entry = starts[row]; entry < starts[row + 1]; entry++)
      want += a[entry] * x[columns[entry]];
    bench_expect(y[row], want);
  }
}
