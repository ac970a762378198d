// A user-defined reduction of a struct across 10,000 teams must be exact in each of 500 launches.
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  long sum, count;
} Totals;
#pragma omp declare reduction(add_totals : Totals : omp_out.sum += omp_in.sum, \
    omp_out.count += omp_in.count) initializer(omp_priv = {0, 0})

int main(int argc, char **argv) {
  int divisor = argc > 1 ? atoi(argv[1]) : 1;
  int team_count = (10000 + divisor - 1) / divisor, launch_count = 1 + 499 / divisor;
  long length = team_count * 128L;
  for (int launch = 0; launch < launch_count; launch++) {
    Totals totals = {0, 0};
#pragma omp target teams distribute parallel for num_teams(team_count) thread_limit(128) \
    reduction(add_totals : totals)
    for (long i = 0; i < length; i++) totals.sum += i + launch, totals.count++;
    long expected_sum = length * (length - 1) / 2 + length * launch;
    if (totals.sum != expected_sum || totals.count != length) {
      printf("launch %d: sum, count: expected %ld %ld, actual %ld %ld\n", launch, expected_sum,
             length, totals.sum, totals.count);
      return 1;
    }
  }
  puts("ok");
}
