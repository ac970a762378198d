// Constructs in another file (orphaned.c) bind to the region of this file's kernel.
#include <stdio.h>
enum { LENGTH = 100, THREAD_COUNT = 40 };

#pragma omp begin declare target
void record_owners(int *owners, int length);
#pragma omp end declare target

int main(void) {
  int owners[LENGTH] = {0};
#pragma omp target parallel num_threads(THREAD_COUNT) map(tofrom : owners)
  record_owners(owners, LENGTH);
  for (int i = 0; i < LENGTH; i++)
    if (owners[i] != 1 + i % THREAD_COUNT) {
      printf("owners[%d]: expected %d, actual %d\n", i, 1 + i % THREAD_COUNT, owners[i]);
      return 1;
    }
  puts("ok");
}
