// A 4 KiB stack allocation whose size is known only at run time must be private to each thread.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static int count_mismatches(int length, int seed) {
  volatile int *values = __builtin_alloca(length * sizeof(int));
  for (int i = 0; i < length; i++) values[i] = seed + i;
  int mismatch_count = 0;
  for (int i = length - 1; i >= 0; i--) mismatch_count += values[i] != seed + i;
  return mismatch_count;
}

int main(int argc, char **argv) {
  int divisor = argc > 1 ? atoi(argv[1]) : 1;
  int team_count = (3200 + divisor - 1) / divisor;
  volatile int opaque_length = 1024;
  int length = opaque_length, error_count = 0;
#pragma omp target teams distribute parallel for num_teams(team_count) thread_limit(128) \
    reduction(+ : error_count)
  for (int i = 0; i < team_count * 128; i++) error_count += count_mismatches(length, i) != 0;
  if (error_count != 0) {
    printf("error_count: expected 0, actual %d\n", error_count);
    return 1;
  }
  puts("ok");
}
