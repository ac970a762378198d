// Every thread calls a routine that shares its locals with a parallel region of its own.
#include "bench.h"

enum { TAPS = 6 };

static double filter(const double *window, int taps) {
  double terms[TAPS], sum = 0;
#pragma omp parallel for
  for (int tap = 0; tap < taps; tap++)
    terms[tap] = (tap + 1) * window[tap];
  for (int tap = 0; tap < taps; tap++)
    sum += terms[tap];
  return sum;
}

void bench_main(long size) {
  int n = size;
  double *x = bench_values(n + TAPS, 1), *z = bench_output(n);
#pragma omp target data map(to : x[:n + TAPS]) map(tofrom : z[:n])
  while (bench_repeat()) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++)
      z[i] = filter(x + i, TAPS);
  }
  for (int i = 0; i < n; i++) {
    double want = 0;
    for (int tap = 0; tap < TAPS; tap++)
      want += (tap + 1) * x[i + tap];
    bench_expect(z[i], want);
  }
}
