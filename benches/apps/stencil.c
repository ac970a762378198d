// Two Jacobi sweeps over a square grid, each with the largest change. The size is the number of
// cells.
#include "bench.h"

#include <math.h>

static double average(const double *grid, int i, int side) {
  return 0.25 * (grid[i - 1] + grid[i + 1] + grid[i - side] + grid[i + side]);
}

static double sweep(int side, const double *from, double *to) {
  double change = 0;
#pragma omp target teams distribute parallel for collapse(2) reduction(max : change)
  for (int row = 1; row < side - 1; row++)
    for (int column = 1; column < side - 1; column++) {
      int i = row * side + column;
      to[i] = average(from, i, side);
      change = fmax(change, fabs(to[i] - from[i]));
    }
  return change;
}

void bench_main(long size) {
  int side = 3;
  while ((side + 1) * (side + 1) <= size)
    side++;
  int n = side * side;
  double *start = bench_values(n, 1), *middle = bench_values(n, 1), *end = bench_values(n, 1);
  double change;
#pragma omp target data map(to : start[:n]) map(tofrom : middle[:n], end[:n])
  while (bench_repeat()) {
    sweep(side, start, middle);
    change = sweep(side, middle, end);
  }
  double want = 0;
  for (int row = 1; row < side - 1; row++)
    for (int i = row * side + 1; i < (row + 1) * side - 1; i++) {
      bench_expect(middle[i], average(start, i, side));
      bench_expect(end[i], average(middle, i, side));
      want = fmax(want, fabs(end[i] - middle[i]));
    }
  bench_expect(change, want);
}
