// The limit for lanes/short_rows.c, with a thread for each element.
#include "device.h"

__global__ void scale(int n, int columns, const double *x, const double *factors, double *z) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    z[i] = factors[i / columns] * x[i];
}

void bench_main(long size) {
  int rows = size / LENGTH + 1, n = rows * LENGTH;
  double *x = bench_values(n, 1), *factors = bench_values(rows, 2), *z = to_device(bench_output(n), n);
  double *device_x = to_device(x, n), *device_factors = to_device(factors, rows);
  repeat_launch([&] { scale<<<(n + 255) / 256, 256>>>(n, LENGTH, device_x, device_factors, z); });
  z = from_device(z, n);
  for (int i = 0; i < n; i++)
    bench_expect(z[i], factors[i / LENGTH] * x[i]);
}
