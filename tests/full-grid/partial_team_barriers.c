// Barriers must synchronize parallel regions whose thread count is not a multiple of the warp size.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int divisor = argc > 1 ? atoi(argv[1]) : 1;
  int team_count = (3200 + divisor - 1) / divisor;
  int error_count = 0;
#pragma omp target teams distribute num_teams(team_count) thread_limit(128) reduction(+ : error_count)
  for (int team = 0; team < team_count; team++) {
    int values[128];
    for (int requested_count = 1 + team % 13; requested_count <= 128; requested_count += 13) {
#pragma omp parallel num_threads(requested_count) reduction(+ : error_count)
      for (int round = 0; round < 8; round++) {
        int thread = omp_get_thread_num(), peer = (thread + 37) % omp_get_num_threads();
        values[thread] = team + round * 128 + thread;
#pragma omp barrier
        error_count += values[peer] != team + round * 128 + peer;
#pragma omp barrier
      }
    }
  }
  if (error_count != 0) {
    printf("error_count: expected 0, actual %d\n", error_count);
    return 1;
  }
  puts("ok");
}
