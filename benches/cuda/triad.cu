// The limit for the static loops: the same traffic, with a thread for each element.
#include "device.h"

__global__ void triad(int n, const double *x, const double *y, double *z) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    z[i] = 3 * x[i] + y[i];
}

void bench_main(long size) {
  int n = size;
  double *x = bench_values(n, 1), *y = bench_values(n, 2);
  double *device_x = to_device(x, n), *device_y = to_device(y, n), *z = to_device(bench_output(n), n);
  repeat_launch([&] { triad<<<(n + 255) / 256, 256>>>(n, device_x, device_y, z); });
  z = from_device(z, n);
  for (int i = 0; i < n; i++)
    bench_expect(z[i], 3 * x[i] + y[i]);
}
