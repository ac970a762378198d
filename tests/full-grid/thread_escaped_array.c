// Every thread of a full grid must be able to pass its own 1,600-byte local array to a callback.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 400 };

#pragma omp begin declare target
__attribute__((noinline)) static void fill_values(int *values, int seed) {
  for (int i = 0; i < LENGTH; i++) values[i] = seed + i;
}
void (*volatile fill_callback)(int *, int) = fill_values;
#pragma omp end declare target

static int count_mismatches(int seed) {
  int values[LENGTH], mismatch_count = 0;
  fill_callback(values, seed);
  for (int i = 0; i < LENGTH; i++) mismatch_count += values[i] != seed + i;
  return mismatch_count;
}

int main(int argc, char **argv) {
  int divisor = argc > 1 ? atoi(argv[1]) : 1;
  int team_count = (3200 + divisor - 1) / divisor;
  int error_count = 0;
#pragma omp target teams distribute parallel for num_teams(team_count) thread_limit(128) \
    reduction(+ : error_count)
  for (int i = 0; i < team_count * 128; i++) error_count += count_mismatches(i) != 0;
  if (error_count != 0) {
    printf("error_count: expected 0, actual %d\n", error_count);
    return 1;
  }
  puts("ok");
}
