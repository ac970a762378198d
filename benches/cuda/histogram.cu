// The limit for apps/histogram.c: the same atomic updates.
#include "device.h"

__global__ void count_keys(int n, const int *keys, int *counts) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    atomicAdd(&counts[keys[i]], 1);
}

void bench_main(long size) {
  int n = size, bins = 1000, *keys = bench_indices(n, bins, 1);
  int *device_keys = to_device(keys, n), *counts = to_device(bench_indices(bins, 9, 2), bins);
  repeat_launch([&] {
    require(cudaMemsetAsync(counts, 0, bins * sizeof *counts));
    count_keys<<<(n + 255) / 256, 256>>>(n, device_keys, counts);
  });
  counts = from_device(counts, bins);
  for (int i = 0; i < n; i++)
    counts[keys[i]]--;
  for (int bin = 0; bin < bins; bin++)
    bench_expect(counts[bin], 0);
}
