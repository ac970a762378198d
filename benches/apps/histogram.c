// A histogram by atomic updates.
#include "bench.h"

void bench_main(long size) {
  int n = size, bins = 1000, *keys = bench_indices(n, bins, 1), *counts = bench_indices(bins, 9, 2);
#pragma omp target data map(to : keys[:n]) map(tofrom : counts[:bins])
  while (bench_repeat()) {
#pragma omp target teams distribute parallel for
    for (int bin = 0; bin < bins; bin++)
      counts[bin] = 0;
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++) {
#pragma omp atomic update
      counts[keys[i]]++;
    }
  }
  for (int i = 0; i < n; i++)
    counts[keys[i]]--;
  for (int bin = 0; bin < bins; bin++)
    bench_expect(counts[bin], 0);
}
