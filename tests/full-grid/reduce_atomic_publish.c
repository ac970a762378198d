// Integer sum, min and max reductions across the default grid must be exact in each of 2,000 launches.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int divisor = argc > 1 ? atoi(argv[1]) : 1;
  int length = (1 << 21) / divisor, launch_count = 1 + 1999 / divisor;
  for (int launch = 0; launch < launch_count; launch++) {
    long sum = 0, expected_sum = (long)length * (length - 1) / 2 + (long)length * launch;
    int count = 0, minimum = INT_MAX, maximum = INT_MIN;
#pragma omp target teams distribute parallel for reduction(+ : sum, count) \
    reduction(min : minimum) reduction(max : maximum)
    for (int i = 0; i < length; i++) {
      int value = (i + launch * 997) % length + launch;
      sum += value;
      count++;
      minimum = value < minimum ? value : minimum;
      maximum = value > maximum ? value : maximum;
    }
    if (sum != expected_sum || count != length || minimum != launch || maximum != launch + length - 1) {
      printf("launch %d: sum, count, min, max: expected %ld %d %d %d, actual %ld %d %d %d\n", launch,
             expected_sum, length, launch, launch + length - 1, sum, count, minimum, maximum);
      return 1;
    }
  }
  puts("ok");
}
