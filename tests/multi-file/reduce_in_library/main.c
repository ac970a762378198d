// The executable and a library take turns to reduce an array that the executable has mapped.
#include <stdio.h>
enum { N = 1000 };
long add_squares(const long *values, int count);

int main(void) {
  long values[N];
  int is_wrong = 0;
#pragma omp target data map(alloc : values)
  for (long round = 1; round < 4; round++) {
    long sum = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++)
      sum += values[i] = round;
    is_wrong |= sum != round * N || add_squares(values, N) != round * round * N;
  }
  puts(is_wrong ? "wrong" : "ok");
  return is_wrong;
}
