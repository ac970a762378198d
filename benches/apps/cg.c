// A conjugate-gradient solve of a tridiagonal system, until the residual is a thousandth of the
// right-hand side. The size is the number of unknowns.
#include "bench.h"

enum { MOST_STEPS = 4 };
static const double SQUARED_TOLERANCE = 1e-6;

static double apply(int n, const double *v, int i) {
  return 16 * v[i] - (i > 0 ? v[i - 1] : 0) - (i < n - 1 ? v[i + 1] : 0);
}

static double dot(int n, const double *u, const double *v) {
  double sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
  for (int i = 0; i < n; i++)
    sum += u[i] * v[i];
  return sum;
}

void bench_main(long size) {
  int n = size;
  double *b = bench_values(n, 1), *x = bench_output(n);
  double *r = bench_output(n), *p = bench_output(n), *q = bench_output(n);
#pragma omp target data map(to : b[:n]) map(tofrom : x[:n]) map(alloc : r[:n], p[:n], q[:n])
  while (bench_repeat()) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++) {
      x[i] = 0;
      r[i] = p[i] = b[i];
    }
    double rr = dot(n, r, r), goal = SQUARED_TOLERANCE * rr;
    for (int step = 0; step < MOST_STEPS && rr > goal; step++) {
#pragma omp target teams distribute parallel for
      for (int i = 0; i < n; i++)
        q[i] = apply(n, p, i);
      double alpha = rr / dot(n, p, q);
#pragma omp target teams distribute parallel for
      for (int i = 0; i < n; i++) {
        x[i] += alpha * p[i];
        r[i] -= alpha * q[i];
      }
      double previous = rr;
      rr = dot(n, r, r);
      double beta = rr / previous;
#pragma omp target teams distribute parallel for
      for (int i = 0; i < n; i++)
        p[i] = r[i] + beta * p[i];
    }
  }
  double residual = 0, scale = 0;
  for (int i = 0; i < n; i++) {
    residual += (b[i] - apply(n, x, i)) * (b[i] - apply(n, x, i));
    scale += b[i] * b[i];
  }
  bench_expect(residual <= SQUARED_TOLERANCE * scale, 1);
}
