#include <stdio.h>

void print_from_library(int round) {
#pragma omp target
  printf("library %d\n", round);
}
