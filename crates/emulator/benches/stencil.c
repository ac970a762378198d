// Converged code for timing the emulator: sweeps of a three-point stencil over 128 MiB.
#include <stdio.h>
#include <stdlib.h>
enum { N = 1 << 24, SWEEPS = 8 };

int main(void) {
  float *from = calloc(N + 2, sizeof *from), *to = calloc(N + 2, sizeof *to);
  from[N / 2] = 1;
#pragma omp target data map(from[ : N + 2], to[ : N + 2])
  for (int sweep = 0; sweep < SWEEPS; sweep++) {
    float *in = sweep % 2 ? to : from, *out = sweep % 2 ? from : to;
#pragma omp target teams distribute parallel for
    for (int i = 1; i <= N; i++)
      out[i] = 0.25f * in[i - 1] + 0.5f * in[i] + 0.25f * in[i + 1];
  }
  // The middle binomial coefficient of 16, over 2^16.
  int right = from[N / 2] == 12870.0f / 65536;
  puts(right ? "ok" : "wrong");
  return !right;
}
