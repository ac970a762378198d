// The limit for reduction/max.c.
#include "reduce.h"

void bench_main(long size) {
  double *x = bench_values(size, 1);
  x[size / 3] = 99;
  bench_expect(repeat_reduction<double>(to_device(x, size), size, cuda::maximum<>{}), 99);
}
