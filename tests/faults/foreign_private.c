// Hands one thread's stack to the others. `alloca` hides that from the compiler, which would
// otherwise move the variable to memory that they share.
// devicertl-expect-failure: another thread's private memory: read of 4 bytes in the stack of thread 0
// devicertl-expect-failure: foreign_private.c:17
#include <omp.h>

int main(void) {
  int *published, seen[64];
#pragma omp target parallel num_threads(64) map(alloc : published) map(from : seen)
  {
    int *mine = __builtin_alloca(sizeof(int));
    *mine = omp_get_thread_num();
    if (omp_get_thread_num() == 0)
      published = mine;
#pragma omp barrier
    // Thread 0 is still in the region, so its stack is live.
    seen[omp_get_thread_num()] = *published;
#pragma omp barrier
  }
  return seen[1];
}
