// The limit for lanes/bins.c: CUB's histogram.
#include "device.h"

#include <cub/device/device_histogram.cuh>

void bench_main(long size) {
  int n = size, *keys = bench_indices(n, LENGTH, 1), *device_keys = to_device(keys, n);
  int *bins = to_device(bench_indices(LENGTH, 1, 1), LENGTH);
  size_t scratch_size = 64 << 20;
  char *scratch = to_device(new char[scratch_size](), scratch_size);
  repeat_launch([&] {
    require(cub::DeviceHistogram::HistogramEven(scratch, scratch_size, device_keys, bins, LENGTH + 1, 0, LENGTH, n));
  });
  bins = from_device(bins, LENGTH);
  while (n--)
    bins[keys[n]]--;
  for (int bin = 0; bin < LENGTH; bin++)
    bench_expect(bins[bin], 0);
}
