// Loops over a square grid with a halo of one cell. Each solver has one source: these macros are the
// usual directives in OpenMP, and cuda/grid.h has them as kernels and CUB reductions.
#pragma once
#include "bench.h"

#include <math.h>

// The index of the cell at an offset from the loop's own, in a grid whose interior has `side` columns.
#define AT(down, right) ((row + (down)) * (side + 2) + column + (right))
#define HERE AT(0, 0)
#define ADD_NEIGHBOURS(u) (u[AT(-1, 0)] + u[AT(1, 0)] + u[AT(0, -1)] + u[AT(0, 1)])
#define FOR_HOST_CELLS(rows, columns)                                                              \
  for (int row = 1; row <= (rows); row++)                                                          \
    for (int column = 1; column <= (columns); column++)

#ifdef __CUDACC__
#include "cuda/grid.h"
#else
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define FOR_CELLS(rows, columns, ...)                                                              \
  PRAGMA(omp target teams distribute parallel for collapse(2))                                     \
  FOR_HOST_CELLS(rows, columns) { __VA_ARGS__; }
// The body combines its cell's value with `result`, which must be 0, by `+` or `max`.
#define REDUCE_CELLS(operation, result, ...)                                                       \
  PRAGMA(omp target teams distribute parallel for collapse(2) reduction(operation : result))       \
  FOR_HOST_CELLS(side, side) { __VA_ARGS__; }
#define SUM_CELLS(...) REDUCE_CELLS(+, __VA_ARGS__)
#define MAX_CELLS(...) REDUCE_CELLS(max, __VA_ARGS__)

static double *to_device(double *host, long count) {
#pragma omp target enter data map(to : host[:count])
  return host;
}

static double *from_device(double *device, long count) {
#pragma omp target update from(device[:count])
  return device;
}
#endif

static int get_side(long cell_count) { return fmax(2, sqrt(cell_count)); }
static long count_with_halo(int side) { return (side + 2L) * (side + 2); }

// Returns a device grid of zeros.
static double *create_grid(int side) {
  double *host = bench_output(count_with_halo(side));
  for (long i = 0; i < count_with_halo(side); i++)
    host[i] = 0;
  return to_device(host, count_with_halo(side));
}

// The squared norm of `b - A x` over that of `b`, where A is the five-point stencil with this diagonal.
static inline double get_relative_residual(int side, double diagonal, const double *x, const double *b) {
  double residual = 0, scale = 0;
  FOR_HOST_CELLS(side, side) {
    residual += pow(b[HERE] - diagonal * x[HERE] + ADD_NEIGHBOURS(x), 2);
    scale += pow(b[HERE], 2);
  }
  return residual / scale;
}
