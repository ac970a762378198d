// A fatal `error` directive prints its message and stops the program.
// devicertl-expect-failure: the mesh is inside out
#include <stdio.h>

int main(void) {
#pragma omp target teams num_teams(2)
#pragma omp parallel
  {
#pragma omp error at(execution) severity(fatal) message("the mesh is inside out")
  }
  puts("survived");
}
