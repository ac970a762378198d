// The limit for dynamic/even.c, with a thread for each iteration.
#include "device.h"
#include "dynamic/work.h"

__global__ void do_work(int n, const int *steps, double *z) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    z[i] = work(i, steps[i]);
}

void bench_main(long size) {
  int n = size, *steps = even_steps(n), *device_steps = to_device(steps, n);
  double *z = to_device(bench_output(n), n);
  repeat_launch([&] { do_work<<<(n + 255) / 256, 256>>>(n, device_steps, z); });
  z = from_device(z, n);
  for (int i = 0; i < n; i++)
    bench_expect(z[i], work(i, steps[i]));
}
