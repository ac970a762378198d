// The limit for generic/converted.c, with a block for each system.
#include "device.h"

const int cells = 100;

BENCH_ON_BOTH static double add_steps(const double *x, int system, int cell) {
  double sum = 0;
  for (int step = 1; step <= 16; step++)
    sum += x[system * cells + (cell + step * step) % cells];
  return sum;
}

__global__ void advance(const double *x, double *u) {
  u[blockIdx.x * cells + threadIdx.x] = add_steps(x, blockIdx.x, threadIdx.x);
}

void bench_main(long size) {
  int n = size * cells;
  double *x = bench_values(n, 1), *device_x = to_device(x, n), *u = to_device(bench_output(n), n);
  repeat_launch([&] { advance<<<size, cells>>>(device_x, u); });
  u = from_device(u, n);
  for (int i = 0; i < n; i++)
    bench_expect(u[i], add_steps(x, i / cells, i % cells));
}
