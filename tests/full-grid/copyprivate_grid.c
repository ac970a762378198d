// copyprivate of three variables must reach every thread when all teams of a full grid use it.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int divisor = argc > 1 ? atoi(argv[1]) : 1;
  int team_count = (3200 + divisor - 1) / divisor;
  int error_count = 0;
#pragma omp target teams num_teams(team_count) thread_limit(128) reduction(+ : error_count)
#pragma omp parallel reduction(+ : error_count)
  for (int round = 0; round < 4; round++) {
    int expected = omp_get_team_num() * 4 + round, count = -1, values[8] = {0};
    double scale = -1;
#pragma omp single copyprivate(count, scale, values)
    {
      count = expected;
      scale = 0.5 * expected;
      for (int i = 0; i < 8; i++) values[i] = expected + i;
    }
    error_count += count != expected || scale != 0.5 * expected || values[7] != expected + 7;
  }
  if (error_count != 0) {
    printf("error_count: expected 0, actual %d\n", error_count);
    return 1;
  }
  puts("ok");
}
