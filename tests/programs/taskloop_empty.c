// A taskloop with no iterations ends at once, though clang gives it a trip count that has wrapped.
#include "check.h"

int main(void) {
  volatile int opaque_end = 3;
  int end = opaque_end;
  long iteration_count = 0;
#pragma omp target map(tofrom : iteration_count)
  {
    int state = 0;
#pragma omp taskloop grainsize(1) firstprivate(state) shared(iteration_count)
    for (unsigned i = 10; i < end; i++)
      iteration_count += ++state;
#pragma omp taskloop grainsize(strict : 2) collapse(2) shared(iteration_count)
    for (int row = 100000; row < end; row++)
      for (int column = 100000; column < end; column++)
        iteration_count++;
#pragma omp taskloop grainsize(1) shared(iteration_count)
    for (int i = 0; i < end; i++)
      iteration_count += 100;
  }
  EXPECT_EQ(iteration_count, 300);
  return finish();
}
