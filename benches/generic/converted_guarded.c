// Short parallel regions with stores between them, which the optimiser guards when it turns the
// kernel into SPMD code. The size is the number of independent systems.
#include "bench.h"

void bench_main(long size) {
  int systems = size, cells = 100, steps = 16, n = systems * cells;
  double *x = bench_values(n, 1), *u = bench_output(n), *probes = bench_output(systems * steps);
#pragma omp target data map(to : x[:n]) map(tofrom : u[:n], probes[:systems * steps])
  while (bench_repeat()) {
#pragma omp target teams distribute
    for (int system = 0; system < systems; system++) {
      double source = 0;
      for (int step = 0; step < steps; step++) {
#pragma omp parallel for
        for (int cell = 0; cell < cells; cell++)
          u[system * cells + cell] = x[system * cells + cell] + source;
        source = u[system * cells + 5 * step];
        probes[system * steps + step] = source;
      }
    }
  }
  for (int system = 0; system < systems; system++) {
    double source = 0;
    for (int step = 0; step < steps; step++) {
      source += x[system * cells + 5 * step];
      bench_expect(probes[system * steps + step], source);
    }
  }
}
