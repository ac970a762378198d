// Every team of a full grid must be able to share a 100 KiB local array with its parallel regions.
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 25600 };

#pragma omp begin declare target
static int count_mismatches(int seed) {
  int values[LENGTH], mismatch_count = 0;
#pragma omp parallel for
  for (int i = 0; i < LENGTH; i++) values[i] = seed + i;
#pragma omp parallel for reduction(+ : mismatch_count)
  for (int i = 0; i < LENGTH; i++) mismatch_count += values[LENGTH - 1 - i] != seed + LENGTH - 1 - i;
  return mismatch_count;
}
// With a direct call, OpenMPOpt moves `values` to shared memory, whose static limit is 48 KiB.
int (*volatile team_callback)(int) = count_mismatches;
#pragma omp end declare target

int main(int argc, char **argv) {
  int divisor = argc > 1 ? atoi(argv[1]) : 1;
  int team_count = (3200 + divisor - 1) / divisor, error_count = 0;
#pragma omp target teams distribute num_teams(team_count) thread_limit(128) reduction(+ : error_count)
  for (int team = 0; team < team_count; team++) error_count += team_callback(team);
  if (error_count != 0) {
    printf("error_count: expected 0, actual %d\n", error_count);
    return 1;
  }
  puts("ok");
}
