// `new` cannot return null, so running out of heap stops the kernel with the way to raise the limit.
// devicertl-expect-failure: DEVICERTL_HEAP_SIZE
#include <devicertl.h>
#include <new>
#include <stdio.h>
DEVICERTL_HEAP_SIZE(1 << 20);
enum { THREAD_COUNT = 128 };

int main() {
  char *blocks[THREAD_COUNT];
#pragma omp target parallel for num_threads(THREAD_COUNT) map(from : blocks)
  for (int thread = 0; thread < THREAD_COUNT; thread++)
    blocks[thread] = new char[1 << 15];
  printf("survived with %p\n", (void *)blocks[THREAD_COUNT - 1]);
}
