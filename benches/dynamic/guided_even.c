// A guided loop inside each team, over even work.
#include "bench.h"
#include "work.h"

void bench_main(long size) {
  int n = size, *steps = even_steps(n);
  double *z = bench_output(n);
#pragma omp target data map(to : steps[:n]) map(tofrom : z[:n])
  while (bench_repeat()) {
#pragma omp target teams distribute
    for (int first = 0; first < n; first += 1024) {
      int end = first + 1024 < n ? first + 1024 : n;
#pragma omp parallel for schedule(guided)
      for (int i = first; i < end; i++)
        z[i] = work(i, steps[i]);
    }
  }
  for (int i = 0; i < n; i++)
    bench_expect(z[i], work(i, steps[i]));
}
