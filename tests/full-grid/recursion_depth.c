// Device recursion 200 calls deep, with a 100-byte array in each frame, must preserve every frame.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((noinline)) static int sum_frames(int depth, int seed) {
  volatile unsigned char frame[100];
  for (int i = 0; i < 100; i++) frame[i] = (unsigned char)(seed + depth + i);
  int sum = depth > 1 ? sum_frames(depth - 1, seed) : 0;
  for (int i = 0; i < 100; i += 33) sum += frame[i] == (unsigned char)(seed + depth + i);
  return sum;
}

int main(int argc, char **argv) {
  int divisor = argc > 1 ? atoi(argv[1]) : 1;
  int team_count = (3200 + divisor - 1) / divisor;
  int depth = 200, error_count = 0;
#pragma omp target teams distribute parallel for num_teams(team_count) thread_limit(128) \
    reduction(+ : error_count)
  for (int i = 0; i < team_count * 128; i++) error_count += sum_frames(depth, i) != 4 * depth;
  if (error_count != 0) {
    printf("error_count: expected 0, actual %d\n", error_count);
    return 1;
  }
  puts("ok");
}
