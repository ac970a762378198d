// A routine that shares a local array with its parallel regions, called once by each team and then
// by several of its threads. The size is the number of tiles.
#include "bench.h"

enum { WIDTH = 96, PIECE = 8 };

__attribute__((noinline)) static void reverse(const double *from, double *to, int count) {
  double scratch[WIDTH];
#pragma omp parallel for
  for (int i = 0; i < count; i++)
    scratch[i] = from[i];
#pragma omp parallel for
  for (int i = 0; i < count; i++)
    to[i] = scratch[count - 1 - i];
}

void bench_main(long size) {
  int tiles = size, n = tiles * WIDTH;
  double *x = bench_values(n, 1), *z = bench_output(n);
#pragma omp target data map(to : x[:n]) map(tofrom : z[:n])
  while (bench_repeat()) {
#pragma omp target teams distribute
    for (int tile = 0; tile < tiles; tile++) {
      double *line = z + tile * WIDTH;
      reverse(x + tile * WIDTH, line, WIDTH);
#pragma omp parallel for
      for (int first = 0; first < WIDTH; first += PIECE)
        reverse(line + first, line + first, PIECE);
    }
  }
  for (int i = 0; i < n; i++)
    bench_expect(z[i], x[i - i % WIDTH + WIDTH - PIECE - i % WIDTH / PIECE * PIECE + i % PIECE]);
}
