// A dot product on the GPU: an ordinary OpenMP program, with nothing of devicertl in it.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  long n = argc > 1 ? atol(argv[1]) : 100000;
  double *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y), dot = 0;
  for (long i = 0; i < n; i++) {
    x[i] = i;
    y[i] = 2;
  }

#pragma omp target teams distribute parallel for reduction(+ : dot) map(to : x[0 : n], y[0 : n])
  for (long i = 0; i < n; i++)
    dot += x[i] * y[i];

  printf("dot product of %ld elements: %.0f\n", n, dot);
  free(x);
  free(y);
  return dot != (double)n * (n - 1);
}
