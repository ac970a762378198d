// An OpenMP kernel that calls a Rust function of kernels/device. docs/rust-kernels.md says how to
// build it.
// devicertl-flags: -fopenmp-offload-mandatory
#include <stdio.h>

unsigned collatz_steps(unsigned start);
#pragma omp declare target to(collatz_steps)

int main(void) {
  unsigned most = 0;
#pragma omp target teams distribute parallel for reduction(max : most)
  for (unsigned start = 1; start < 1000; start++) {
    unsigned steps = collatz_steps(start);
    most = steps > most ? steps : most;
  }
  printf("the longest Collatz sequence below 1000 has %u steps\n", most);
  return most != 178;
}
