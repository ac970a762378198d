// Short parallel loops and reductions whose serial part calls a helper that they call too, so that
// the kernel stays generic. The size is the number of independent systems.
#include "bench.h"

enum { CELLS = 100, STEPS = 8 };

__attribute__((noinline)) static void store_wrapped(double *cell, double value) {
  *cell = (int)value % 64;
}

void bench_main(long size) {
  int systems = size, n = systems * CELLS;
  double *x = bench_values(n, 1), *u = bench_output(n), *levels = bench_output(systems);
#pragma omp target data map(to : x[:n]) map(tofrom : u[:n], levels[:systems])
  while (bench_repeat()) {
#pragma omp target teams distribute
    for (int system = 0; system < systems; system++) {
      levels[system] = 0;
      for (int step = 0; step < STEPS; step++) {
#pragma omp parallel for
        for (int i = system * CELLS; i < (system + 1) * CELLS; i++)
          store_wrapped(u + i, x[i] + levels[system]);
        double total = 0;
#pragma omp parallel for reduction(+ : total)
        for (int i = system * CELLS; i < (system + 1) * CELLS; i++)
          total += u[i];
        store_wrapped(levels + system, total);
      }
    }
  }
  for (int system = 0; system < systems; system++) {
    double level = 0;
    for (int step = 0; step < STEPS; step++) {
      double total = 0, cell;
      for (int i = system * CELLS; i < (system + 1) * CELLS; i++) {
        store_wrapped(&cell, x[i] + level);
        total += cell;
      }
      store_wrapped(&level, total);
    }
    bench_expect(levels[system], level);
  }
}
