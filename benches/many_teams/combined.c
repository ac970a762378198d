// A reduction in which each thread has one element. The size is the number of teams.
#include "bench.h"

void bench_main(long size) {
  int teams = size, n = 64 * teams;
  double *x = bench_values(n, 1), sum, want = 0;
#pragma omp target data map(to : x[:n])
  while (bench_repeat()) {
    sum = 0;
#pragma omp target teams distribute parallel for num_teams(teams) thread_limit(64) \
    reduction(+ : sum)
    for (int i = 0; i < n; i++)
      sum += x[i];
  }
  for (int i = 0; i < n; i++)
    want += x[i];
  bench_expect(sum, want);
}
