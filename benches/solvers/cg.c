// Ten conjugate-gradient iterations of an implicit heat step: 31 kernels, 21 of them reductions.
#include "solvers/grid.h"

void bench_main(long size) {
  const int side = get_side(size);
  const double diagonal = 6;
  double *host_b = bench_values(count_with_halo(side), 1), *b = to_device(host_b, count_with_halo(side));
  double *x = create_grid(side), *r = create_grid(side), *p = create_grid(side), *w = create_grid(side);
  while (bench_repeat()) {
    double rr = 0;
    SUM_CELLS(rr, x[HERE] = 0; r[HERE] = p[HERE] = b[HERE]; rr += b[HERE] * b[HERE]);
    for (int iteration = 0; iteration < 10; iteration++) {
      double pw = 0, next_rr = 0;
      SUM_CELLS(pw, w[HERE] = diagonal * p[HERE] - ADD_NEIGHBOURS(p); pw += p[HERE] * w[HERE]);
      double alpha = pw > 0 ? rr / pw : 0;
      SUM_CELLS(next_rr, x[HERE] += alpha * p[HERE]; r[HERE] -= alpha * w[HERE]; next_rr += r[HERE] * r[HERE]);
      double beta = rr > 0 ? next_rr / rr : 0;
      FOR_CELLS(side, side, p[HERE] = r[HERE] + beta * p[HERE]);
      rr = next_rr;
    }
  }
  bench_expect(get_relative_residual(side, diagonal, from_device(x, count_with_halo(side)), host_b) < 1e-7, 1);
}
