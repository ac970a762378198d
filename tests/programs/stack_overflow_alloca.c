// A run-time allocation past the stack's end stops the kernel with the way to raise the limit.
// devicertl-expect-failure: LIBOMPTARGET_STACK_SIZE
#include <stdio.h>

int main(void) {
  int length = 10000;
#pragma omp target map(tofrom : length)
  {
    volatile int *values = __builtin_alloca(length * sizeof(int));
    for (int i = 0; i < length; i++)
      values[i] = i;
    length = values[length - 1];
  }
  printf("last %d\n", length);
}
