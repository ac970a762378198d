// The limit for lanes/simd_rows.c: CUB's segmented reduction.
#include "device.h"

#include <cub/device/device_segmented_reduce.cuh>

void bench_main(long size) {
  int rows = size / LENGTH + 1, n = rows * LENGTH;
  double *a = bench_values(n, 1), *device_a = to_device(a, n), *sums = to_device(bench_output(rows), rows);
  size_t scratch_size = 1 << 20;
  char *scratch = to_device(new char[scratch_size](), scratch_size);
  repeat_launch([&] { require(cub::DeviceSegmentedReduce::Sum(scratch, scratch_size, device_a, sums, rows, LENGTH)); });
  sums = from_device(sums, rows);
  for (int i = 0; i < n; i++)
    sums[i / LENGTH] -= a[i];
  for (int row = 0; row < rows; row++)
    bench_expect(sums[row], 0);
}
