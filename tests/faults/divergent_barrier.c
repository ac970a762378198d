// Only some threads of a region reach its barrier.
// devicertl-expect-failure: divergent barrier
// devicertl-expect-failure: divergent_barrier.c:12
#include <omp.h>

int main(void) {
  int reached[128] = {0};
#pragma omp target parallel num_threads(128) map(reached)
  if (omp_get_thread_num() < 64) {
    reached[omp_get_thread_num()] = 1;
    // The other 64 go on to the end of the region.
#pragma omp barrier
    reached[omp_get_thread_num()] = 2;
  }
  return reached[0] != 2;
}
