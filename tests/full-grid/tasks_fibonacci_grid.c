// Recursive tasks must compute Fibonacci(8) = 21 on every thread of a full grid.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static int compute_fibonacci(int n) {
  if (n < 2) return n;
  int first, second;
#pragma omp task shared(first)
  first = compute_fibonacci(n - 1);
#pragma omp task shared(second)
  second = compute_fibonacci(n - 2);
#pragma omp taskwait
  return first + second;
}

int main(int argc, char **argv) {
  int divisor = argc > 1 ? atoi(argv[1]) : 1;
  int team_count = (3200 + divisor - 1) / divisor;
  int n = 8, error_count = 0;
#pragma omp target teams distribute parallel for num_teams(team_count) thread_limit(128) \
    reduction(+ : error_count)
  for (int i = 0; i < team_count * 128; i++) error_count += compute_fibonacci(n) != 21;
  if (error_count != 0) {
    printf("error_count: expected 0, actual %d\n", error_count);
    return 1;
  }
  puts("ok");
}
