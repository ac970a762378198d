// A critical region must serialize the non-atomic updates of each team's counter on a full grid.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int divisor = argc > 1 ? atoi(argv[1]) : 1;
  int team_count = (3200 + divisor - 1) / divisor;
  int *counters = calloc(team_count, sizeof(int));
#pragma omp target teams distribute num_teams(team_count) thread_limit(128) map(counters[:team_count])
  for (int team = 0; team < team_count; team++) {
#pragma omp parallel for schedule(static, 1)
    for (int i = 0; i < 128; i++)
      if (i % 8 == 0) {
#pragma omp critical
        counters[team]++;
      }
  }
  for (int team = 0; team < team_count; team++)
    if (counters[team] != 16) {
      printf("counters[%d]: expected 16, actual %d\n", team, counters[team]);
      return 1;
    }
  puts("ok");
}
