// saxpy as a Rust kernel, or else as the same loop in OpenMP.
#include "bench.h"
#include "rust/launch.h"

void bench_main(long size) {
  double *from = bench_values(size, 1);
  float *x = malloc(size * sizeof *x), *y = malloc(size * sizeof *y), a = 1;
  for (long i = 0; i < size; i++)
    x[i] = y[i] = from[i];
  int runs = 0;
#pragma omp target data map(to : x[:size]) map(tofrom : y[:size])
  while (bench_repeat()) {
    // Each run undoes the one before, so the sums stay exact.
    a = runs++ % 2 ? -2 : 2;
#ifdef RUST
    struct rust_argument arguments[] = {float_argument(a), buffer(x, size), buffer(y, size)};
    // Each thread has two iterations, as in OpenMP's streaming loop on NVIDIA.
    launch_saxpy(openmp_shape((size + 1) / 2), arguments);
#else
#pragma omp target teams distribute parallel for
    for (long i = 0; i < size; i++)
      y[i] = a * x[i] + y[i];
#endif
  }
  for (long i = 0; i < size; i++)
    bench_expect(y[i], runs % 2 ? 3 * from[i] : from[i]);
}
