// Kernels of the executable and of a shared library (library.c) print in turn.
// devicertl-expect-output: executable 1
// devicertl-expect-output: library 1
#include <stdio.h>

void print_from_library(int round);

int main(void) {
  for (int round = 0; round < 2; round++) {
#pragma omp target
    printf("executable %d\n", round);
    print_from_library(round);
  }
}
