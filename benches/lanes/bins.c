// A histogram of LENGTH bins, as an array reduction. The twin has atomic updates.
#include "bench.h"

void bench_main(long size) {
  int n = size, *keys = bench_indices(n, LENGTH, 1), *bins = bench_indices(LENGTH, 1, 1), run_count = 0;
#pragma omp target data map(to : keys[:n]) map(tofrom : bins[:LENGTH])
  for (; bench_repeat(); run_count++) {
#ifdef TWIN
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
#pragma omp atomic
#else
#pragma omp target teams distribute parallel for reduction(+ : bins[:LENGTH])
    for (int i = 0; i < n; i++)
#endif
      bins[keys[i]]++;
  }
  for (int i = 0; i < n; i++)
    bins[keys[i]] -= run_count;
  for (int bin = 0; bin < LENGTH; bin++)
    bench_expect(bins[bin], 0);
}
