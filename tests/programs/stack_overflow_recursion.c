// Recursion past the stack's end stops the kernel with the way to raise the limit.
// devicertl-expect-failure: LIBOMPTARGET_STACK_SIZE
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static int sum_frames(int depth) {
  volatile int frame[25];
  frame[depth % 25] = depth;
  int deeper = depth > 0 ? sum_frames(depth - 1) : 0;
  return deeper + frame[depth % 25];
}

int main(int argument_count, char **arguments) {
  // At -O0 the array is on the data-sharing stack, so the frames are small.
  int depth = argument_count > 1 ? atoi(arguments[1]) : 30000;
#pragma omp target map(tofrom : depth)
  depth = sum_frames(depth);
  printf("sum %d\n", depth);
}
