// A combined loop on a grid with one thread for each iteration.
#include "bench.h"

void bench_main(long size) {
  int n = size;
  double *x = bench_values(n, 1), *y = bench_values(n, 2), *z = bench_output(n);
#pragma omp target data map(to : x[:n], y[:n]) map(tofrom : z[:n])
  while (bench_repeat()) {
#pragma omp target teams distribute parallel for num_teams((n + 127) / 128) thread_limit(128)
    for (int i = 0; i < n; i++)
      z[i] = 3 * x[i] + y[i];
  }
  for (long i = 0; i < n; i++)
    bench_expect(z[i], 3 * x[i] + y[i]);
}
