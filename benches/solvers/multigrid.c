// One aggregation V-cycle of an implicit heat step, and its residual's norm. Most kernels are tiny.
#include "solvers/grid.h"

typedef struct {
  int side;
  double diagonal, *x, *b, *scratch;
} Level;

// Two damped Jacobi sweeps.
static void smooth(Level level) {
  const int side = level.side;
  double weight = 0.8 / level.diagonal, *x = level.x, *b = level.b, *y = level.scratch;
  FOR_CELLS(side, side, y[HERE] = 0.2 * x[HERE] + weight * (b[HERE] + ADD_NEIGHBOURS(x)));
  FOR_CELLS(side, side, x[HERE] = 0.2 * y[HERE] + weight * (b[HERE] + ADD_NEIGHBOURS(y)));
}

#define RESIDUAL (b[HERE] - diagonal * x[HERE] + ADD_NEIGHBOURS(x))

static void run_cycle(const Level *level) {
  const int side = level->side, half = level[1].side;
  double diagonal = level->diagonal, *x = level->x, *b = level->b, *r = level->scratch;
  double *coarse_x = level[1].x, *coarse_b = level[1].b;
  FOR_CELLS(side, side, x[HERE] = 0);
  smooth(*level);
  if (half == 0)
    return;
  FOR_CELLS(side, side, r[HERE] = RESIDUAL);
  FOR_CELLS(half, half, double upper = r[AT(row - 1, column - 1)] + r[AT(row - 1, column)];
            coarse_b[row * (half + 2) + column] = 0.5 * (upper + r[AT(row, column - 1)] + r[AT(row, column)]));
  run_cycle(level + 1);
  FOR_CELLS(side, side, x[HERE] += coarse_x[(row + 1) / 2 * (half + 2) + (column + 1) / 2]);
  smooth(*level);
}

void bench_main(long size) {
  const int side = get_side(size);
  Level levels[32] = {{0}}, *level = levels;
  double capacity = 0.05, norm = 0;
  for (int n = side; n > 1; n = (n + 1) / 2, capacity *= 2) {
    Level created = {n, 4 + capacity, create_grid(n), create_grid(n), create_grid(n)};
    *level++ = created;
  }
  double *host_b = bench_values(count_with_halo(side), 1), diagonal = levels->diagonal;
  double *b = levels->b = to_device(host_b, count_with_halo(side)), *x = levels->x;
  while (bench_repeat()) {
    run_cycle(levels);
    norm = 0;
    SUM_CELLS(norm, norm += RESIDUAL * RESIDUAL);
  }
  bench_expect(norm > 0 && get_relative_residual(side, diagonal, from_device(x, count_with_halo(side)), host_b) < 0.3, 1);
}
