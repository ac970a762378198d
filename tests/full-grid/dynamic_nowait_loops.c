// Consecutive dynamic and guided nowait loops must run each iteration exactly once in every team.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 1000, ROUND_COUNT = 4 };

int main(int argc, char **argv) {
  int divisor = argc > 1 ? atoi(argv[1]) : 1;
  int team_count = (3200 + divisor - 1) / divisor;
  int length = team_count * LENGTH, expected = ROUND_COUNT * 10101;
  int *counters = calloc(length, sizeof(int));
#pragma omp target teams distribute num_teams(team_count) thread_limit(128) map(counters[:length])
  for (int team = 0; team < team_count; team++) {
    int *row = counters + team * LENGTH;
#pragma omp parallel
    for (int round = 0; round < ROUND_COUNT; round++) {
#pragma omp for schedule(dynamic) nowait
      for (int i = 0; i < LENGTH; i++)
#pragma omp atomic
        row[i] += 1;
#pragma omp for schedule(guided, 2) nowait
      for (long i = 0; i < LENGTH; i++)
#pragma omp atomic
        row[i] += 100;
#pragma omp for schedule(dynamic, round + 2) nowait
      for (int i = LENGTH - 1; i >= 0; i--)
#pragma omp atomic
        row[i] += 10000;
    }
  }
  for (int i = 0; i < length; i++)
    if (counters[i] != expected) {
      printf("counters[%d]: expected %d, actual %d\n", i, expected, counters[i]);
      return 1;
    }
  puts("ok");
}
