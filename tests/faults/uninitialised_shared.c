// Counts into shared memory that nobody cleared.
// devicertl-expect-failure: uninitialised shared memory: read of 4 bytes
// devicertl-expect-failure: uninitialised_shared.c:16
#include <omp.h>

int counts[64] __attribute__((loader_uninitialized, visibility("hidden")));
#pragma omp allocate(counts) allocator(omp_pteam_mem_alloc)
#pragma omp declare target to(counts)

int main(void) {
  int out[64];
#pragma omp target parallel num_threads(64) map(from : out)
  {
    int me = omp_get_thread_num();
    // Needs `counts[me] = 0` first.
    out[me] = ++counts[me];
  }
  return out[0] != 1;
}
