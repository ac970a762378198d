// The limit for sharing/team_array.c, with a block for each tile.
#include "device.h"

const int width = 96;

__global__ void subtract_mirror(const double *x, double *z) {
  __shared__ double scratch[width];
  int i = threadIdx.x;
  scratch[i] = x[blockIdx.x * width + i];
  __syncthreads();
  z[blockIdx.x * width + i] = scratch[i] - scratch[width - 1 - i];
}

void bench_main(long size) {
  int n = size * width;
  double *x = bench_values(n, 1), *device_x = to_device(x, n), *z = to_device(bench_output(n), n);
  repeat_launch([&] { subtract_mirror<<<size, width>>>(device_x, z); });
  z = from_device(z, n);
  for (int i = 0; i < n; i++)
    bench_expect(z[i] + x[(i / width + 1) * width - 1 - i % width], x[i]);
}
