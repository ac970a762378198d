// Short parallel regions with private arithmetic between them, which the optimiser turns into SPMD
// code. The size is the number of independent systems.
#include "bench.h"

void bench_main(long size) {
  int systems = size, cells = 100, steps = 16, n = systems * cells;
  double *x = bench_values(n, 1), *u = bench_output(n);
#pragma omp target data map(to : x[:n]) map(tofrom : u[:n])
  while (bench_repeat()) {
#pragma omp target teams distribute
    for (int system = 0; system < systems; system++) {
      int first = system * cells;
#pragma omp parallel for firstprivate(first)
      for (int cell = 0; cell < cells; cell++)
        u[first + cell] = 0;
      for (int step = 1; step <= steps; step++) {
        int shift = step * step % cells;
#pragma omp parallel for firstprivate(first, shift)
        for (int cell = 0; cell < cells; cell++)
          u[first + cell] += x[first + (cell + shift) % cells];
      }
    }
  }
  for (int i = 0; i < n; i++) {
    double want = 0;
    for (int step = 1; step <= steps; step++)
      want += x[i - i % cells + (i + step * step) % cells];
    bench_expect(u[i], want);
  }
}
