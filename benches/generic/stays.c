// Short parallel regions whose serial part calls a helper that they call too, so that the kernel
// stays generic and the optimiser writes its worker loop. The size is the number of independent
// systems.
#include "bench.h"

__attribute__((noinline)) static void deposit(double *cell, double amount) { *cell += amount; }

void bench_main(long size) {
  int systems = size, cells = 100, steps = 8, n = systems * cells;
  double *x = bench_values(n, 1), *u = bench_output(n), *want = bench_output(cells);
#pragma omp target data map(to : x[:n]) map(tofrom : u[:n])
  while (bench_repeat()) {
#pragma omp target teams distribute
    for (int system = 0; system < systems; system++) {
      double *line = u + system * cells;
#pragma omp parallel for
      for (int cell = 0; cell < cells; cell++)
        line[cell] = x[system * cells + cell];
      for (int step = 0; step < steps; step++) {
        deposit(line, line[step + 1]);
#pragma omp parallel for
        for (int cell = 1; cell < cells; cell++)
          deposit(line + cell, line[0]);
      }
    }
  }
  for (int system = 0; system < systems; system++) {
    for (int cell = 0; cell < cells; cell++)
      want[cell] = x[system * cells + cell];
    for (int step = 0; step < steps; step++)
      for (int cell = 0; cell < cells; cell++)
        deposit(want + cell, want[cell ? 0 : step + 1]);
    for (int cell = 0; cell < cells; cell++)
      bench_expect(u[system * cells + cell], want[cell]);
  }
}
