#include <omp.h>

#pragma omp begin declare target
void record_owners(int *owners, int length) {
#pragma omp for schedule(static, 1)
  for (int i = 0; i < length; i++)
    owners[i] += 1 + omp_get_thread_num();
}
#pragma omp end declare target
