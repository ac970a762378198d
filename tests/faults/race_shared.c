// Reverses a tile without waiting for it to be filled again.
// devicertl-expect-failure: data race
// devicertl-expect-failure: shared variable
// devicertl-expect-failure: race_shared.c:22
// devicertl-expect-failure: race_shared.c:19
#include <omp.h>

int tile[128] __attribute__((loader_uninitialized, visibility("hidden")));
#pragma omp allocate(tile) allocator(omp_pteam_mem_alloc)
#pragma omp declare target to(tile)

int main(void) {
  int reversed[128];
#pragma omp target parallel num_threads(128) map(from : reversed)
  for (int round = 0, me = omp_get_thread_num(); round < 2; round++) {
    // The second round overwrites what others may still be reading: a barrier is missing here.
    int value = me + 1000 * round;

    tile[me] = value;
#pragma omp barrier

    reversed[me] = *(volatile int *)&tile[127 - me];
  }
  return reversed[0] != 1127;
}
