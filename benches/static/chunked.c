// A combined loop that states both chunk sizes.
#include "bench.h"

void bench_main(long size) {
  int n = size;
  double *x = bench_values(n, 1), *y = bench_values(n, 2), *z = bench_output(n);
#pragma omp target data map(to : x[:n], y[:n]) map(tofrom : z[:n])
  while (bench_repeat()) {
#pragma omp target teams distribute parallel for dist_schedule(static, 1024) schedule(static, 1)
    for (int i = 0; i < n; i++)
      z[i] = 3 * x[i] + y[i];
  }
  for (long i = 0; i < n; i++)
    bench_expect(z[i], 3 * x[i] + y[i]);
}
