// A combined dynamic loop over even work.
#include "bench.h"
#include "work.h"

void bench_main(long size) {
  int n = size, *steps = even_steps(n);
  double *z = bench_output(n);
#pragma omp target data map(to : steps[:n]) map(tofrom : z[:n])
  while (bench_repeat()) {
#pragma omp target teams distribute parallel for schedule(dynamic)
    for (int i = 0; i < n; i++)
      z[i] = work(i, steps[i]);
  }
  for (int i = 0; i < n; i++)
    bench_expect(z[i], work(i, steps[i]));
}
