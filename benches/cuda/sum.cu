// The limit for reduction/sum.c.
#include "reduce.h"

void bench_main(long size) {
  double *x = bench_values(size, 1), want = 0;
  double sum = repeat_reduction<double>(to_device(x, size), size, cuda::std::plus<>{});
  for (long i = 0; i < size; i++)
    want += x[i];
  bench_expect(sum, want);
}
