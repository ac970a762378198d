// Shared locals that outgrow the heap stop the kernel with the way to raise the limit.
// devicertl-expect-failure: DEVICERTL_HEAP_SIZE
#include "check.h"
#include <devicertl.h>
DEVICERTL_HEAP_SIZE(1 << 20);

OPAQUE static long hoard(int depth) {
  long frame[1 << 14];
#pragma omp parallel num_threads(1)
  frame[depth] = depth;
  return (depth ? hoard(depth - 1) : 0) + frame[depth];
}

int main(void) {
  long sum = 0;
#pragma omp target map(sum)
  sum = hoard(9);
  printf("survived with %ld\n", sum);
}
