// Reductions in kernels that 8 host threads launch concurrently must not affect each other.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int divisor = argc > 1 ? atoi(argv[1]) : 1;
  int launch_count = 1 + 99 / divisor, error_count = 0;
#pragma omp parallel num_threads(8) reduction(+ : error_count)
  for (int launch = 0; launch < launch_count; launch++) {
    // Small grids can be resident together; every fourth launch uses 3,200 teams.
    int team_count = 1 + (launch % 4 == 3 ? 3199 : 63) / divisor;
    long length = team_count * 1024L, offset = omp_get_thread_num() * 1000 + launch, integer_sum = 0;
    double double_sum = 0;
#pragma omp target teams distribute parallel for num_teams(team_count) thread_limit(128) \
    reduction(+ : integer_sum, double_sum)
    for (long i = 0; i < length; i++) integer_sum += i + offset, double_sum += i + offset;
    long expected = length * (length - 1) / 2 + length * offset;
    if ((integer_sum != expected || double_sum != expected) && error_count++ == 0)
      printf("host thread %d, launch %d: expected %ld, actual %ld and %.0f\n", omp_get_thread_num(),
             launch, expected, integer_sum, double_sum);
  }
  if (error_count != 0) {
    printf("error_count: expected 0, actual %d\n", error_count);
    return 1;
  }
  puts("ok");
}
